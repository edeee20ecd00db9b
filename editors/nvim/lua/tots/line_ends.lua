-- To a language server a CR ends a line, but Neovim may hold one inside a line and sends it as it is.
local M = {}

---@param uri string
---@return string?
local function file_format(uri)
  for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
    if vim.api.nvim_buf_is_loaded(buffer) and vim.uri_from_bufnr(buffer) == uri then
      return vim.bo[buffer].fileformat
    end
  end
end

--- With a space for each CR or LF that is not the buffer's own line end, so that all positions stay true.
---@param text string
---@param uri string
---@return string
local function aligned(text, uri)
  if not text:find("\r", 1, true) then
    return text
  end
  local line_end = ({ dos = "\r\n", mac = "\r" })[file_format(uri)] or "\n"
  local lines = vim.tbl_map(function(line)
    return (line:gsub("[\r\n]", " "))
  end, vim.split(text, line_end, { plain = true }))
  return table.concat(lines, line_end)
end

--- Makes the server count the lines that Neovim does.
---@param client vim.lsp.Client
function M.align(client)
  local notify = client.rpc.notify
  client.rpc.notify = function(method, params)
    if method == "textDocument/didOpen" then
      params.textDocument.text = aligned(params.textDocument.text, params.textDocument.uri)
    elseif method == "textDocument/didChange" then
      -- Other clients may be sent the same changes.
      params = vim.deepcopy(params)
      for _, change in ipairs(params.contentChanges) do
        change.text = aligned(change.text, params.textDocument.uri)
      end
    end
    return notify(method, params)
  end
end

return M
