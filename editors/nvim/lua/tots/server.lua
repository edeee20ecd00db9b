-- The running `tots lsp`. One serves every buffer, since it finds each file's tots.toml itself.
local config = require("tots.config")
local findings = require("tots.findings")
local line_ends = require("tots.line_ends")

local M = {}

local START_MS = 5000

---@type integer?
local client_id

---@return vim.lsp.Client?
function M.client()
  local client = client_id and vim.lsp.get_client_by_id(client_id)
  return client and not client:is_stopped() and client or nil
end

---@param buffer integer
---@return boolean
function M.is_attached(buffer)
  local client = M.client()
  return client ~= nil and client.initialized == true and vim.lsp.buf_is_attached(buffer, client.id)
end

--- Neovim gives every unnamed buffer the same URI, so only one can be open in the server.
---@param buffer integer
---@return boolean
local function is_name_taken(buffer)
  local name = vim.api.nvim_buf_get_name(buffer)
  return vim.iter(vim.api.nvim_list_bufs()):any(function(other)
    return other ~= buffer
      and vim.api.nvim_buf_get_name(other) == name
      and client_id ~= nil
      and vim.lsp.buf_is_attached(other, client_id)
  end)
end

--- Starts the server unless it is running.
---@param options vim.lsp.start.Opts
local function start(options)
  if vim.fn.executable(config.options.program) == 0 then
    vim.notify_once(("tots: cannot run %s. See :checkhealth tots"):format(config.options.program), vim.log.levels.WARN)
    return
  end
  options.reuse_client = function(client)
    return client == M.client()
  end
  client_id = vim.lsp.start({
    name = "tots",
    cmd = { config.options.program, "lsp" },
    init_options = config.server_settings(),
    on_init = function(client)
      line_ends.align(client)
      findings.follow(client)
    end,
    -- The default of 150 ms would be most of the wait for fresh values.
    flags = { debounce_text_changes = 10 },
    handlers = {
      ["tots/refresh"] = function()
        vim.api.nvim_exec_autocmds("User", { pattern = "TotsRefresh", modeline = false })
      end,
    },
  }, options)
end

--- A buffer that is no longer prose is detached.
---@param buffer integer
function M.attach(buffer)
  if vim.bo[buffer].buftype ~= "" or not vim.list_contains(config.options.filetypes, vim.bo[buffer].filetype) then
    if client_id and M.is_attached(buffer) then
      vim.lsp.buf_detach_client(buffer, client_id)
    end
    return
  end
  if not is_name_taken(buffer) then
    start({ bufnr = buffer })
  end
end

function M.restart()
  local client = M.client()
  client_id = nil
  if client then
    client:stop()
  end
  for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
    if vim.api.nvim_buf_is_loaded(buffer) then
      M.attach(buffer)
    end
  end
end

function M.send_settings()
  local client = M.client()
  if client and client.initialized then
    client:notify("workspace/didChangeConfiguration", { settings = { tots = config.server_settings() } })
  else
    M.restart()
  end
end

--- Calls back once, unless the server stops first.
---@param buffer integer
---@param method string
---@param params table
---@param on_reply fun(err: lsp.ResponseError?, result: any, encoding: string)
function M.request(buffer, method, params, on_reply)
  local client = M.client()
  if not client or not M.is_attached(buffer) then
    return on_reply({ code = 0, message = "no server is attached to this buffer" }, nil, "utf-8")
  end
  params.textDocument = vim.lsp.util.make_text_document_params(buffer)
  ---@diagnostic disable-next-line: param-type-mismatch Neovim's types list only the standard methods.
  client:request(method, params, function(err, result)
    on_reply(err, result ~= vim.NIL and result or nil, client.offset_encoding)
  end, buffer)
end

--- Runs one of the server's commands, even where no buffer holds prose.
---@param command string
---@param argument table
---@param on_reply fun(err: lsp.ResponseError?, result: any)
function M.execute(command, argument, on_reply)
  start({ attach = false })
  local client = M.client()
  if not client or not vim.wait(START_MS, function()
    return client.initialized == true
  end) then
    return on_reply({ code = 0, message = "the server is not running" })
  end
  client:request("workspace/executeCommand", { command = command, arguments = { argument } }, on_reply)
end

return M
