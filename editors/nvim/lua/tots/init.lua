local M = {}

---@param options tots.Options?
function M.setup(options)
  if vim.fn.has("nvim-0.11") == 0 then
    return vim.notify("tots needs Neovim 0.11 or later", vim.log.levels.ERROR)
  end
  local annotator = require("tots.annotator")
  local highlights = require("tots.highlights")
  local server = require("tots.server")
  require("tots.config").set(options or {})
  require("tots.command").create()

  local group = vim.api.nvim_create_augroup("tots", {})
  local function on(events, callback, pattern)
    vim.api.nvim_create_autocmd(events, { group = group, pattern = pattern, callback = callback })
  end
  on({ "FileType", "BufWritePost" }, function(event)
    server.attach(event.buf)
  end)
  -- LspNotify comes once an edit has been sent to the server.
  on({ "LspNotify", "LspAttach", "LspDetach" }, annotator.refresh)
  on({ "BufWinEnter", "TabEnter", "WinScrolled", "WinResized" }, annotator.refresh)
  on("User", annotator.refresh, "TotsRefresh")
  on({ "CursorMoved", "DiagnosticChanged" }, require("tots.findings").echo_at_cursor)
  -- The server may have changed a tots.toml that is open.
  on("User", function()
    for _, buffer in ipairs(vim.fn.getbufinfo({ bufloaded = 1 })) do
      if vim.fs.basename(buffer.name) == "tots.toml" then
        vim.cmd.checktime(tostring(buffer.bufnr))
      end
    end
  end, "TotsRefresh")
  local function recolour()
    highlights.reset()
    annotator.refresh()
  end
  on("ColorScheme", recolour)
  on("OptionSet", recolour, "background")

  highlights.reset()
  server.restart()
end

--- Whether the current buffer passes, or else its verdict; and its model. It is "" where there is none.
--- `%` is escaped, as 'statusline' needs.
---@return string
function M.statusline()
  return ((vim.b.tots_status or ""):gsub("%%", "%%%%"))
end

return M
