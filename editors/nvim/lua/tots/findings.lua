-- Findings are diagnostics, which Neovim draws. This marks their words, and echoes the one under the cursor.
local draw = require("tots.draw")

local M = {}

local HANDLER = "tots/words"
local words_namespace = vim.api.nvim_create_namespace("tots.words")

--- Those of the running server.
---@type { namespace: integer, encoding: string }?
local source
---@type string?
local echoed

-- As a handler of diagnostics, it shows and hides the words whenever Neovim does so with their findings.
vim.diagnostic.handlers[HANDLER] = {
  show = function(namespace, buffer, diagnostics)
    if not source or namespace ~= source.namespace or not vim.api.nvim_buf_is_loaded(buffer) then
      return
    end
    for _, diagnostic in ipairs(diagnostics) do
      local data = diagnostic.user_data.lsp.data
      if data then
        draw.words(buffer, words_namespace, data, source.encoding)
      end
    end
  end,
  hide = function(namespace, buffer)
    if source and namespace == source.namespace and vim.api.nvim_buf_is_valid(buffer) then
      vim.api.nvim_buf_clear_namespace(buffer, words_namespace, 0, -1)
    end
  end,
}

---@param client vim.lsp.Client
function M.follow(client)
  for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
    vim.api.nvim_buf_clear_namespace(buffer, words_namespace, 0, -1)
  end
  source = { namespace = vim.lsp.diagnostic.get_namespace(client.id), encoding = client.offset_encoding }
  -- By default the marks would vanish in Insert mode, which is when a writer needs them.
  vim.diagnostic.config({ update_in_insert = true, [HANDLER] = true }, source.namespace)
end

--- A message wider than the screen would ask for a key press.
---@param message string
---@return string
function M.fit_to_screen(message)
  local fits = vim.fn.strchars(message) <= vim.v.echospace
  return fits and message or vim.fn.strcharpart(message, 0, vim.v.echospace - 1) .. "…"
end

--- `]d` says nothing by itself.
function M.echo_at_cursor()
  if not source or vim.fn.mode() ~= "n" then
    return
  end
  local row, column = unpack(vim.api.nvim_win_get_cursor(0))
  local finding = vim.iter(vim.diagnostic.get(0, { namespace = source.namespace, lnum = row - 1 })):find(function(one)
    return (one.lnum < row - 1 or one.col <= column) and (one.end_lnum > row - 1 or column < one.end_col)
  end)
  local message = finding and finding.message
  if message ~= echoed then
    echoed = message
    vim.api.nvim_echo({ { M.fit_to_screen(message or "") } }, false, {})
  end
end

return M
