-- What the current tab page shows of each buffer.
local M = {}

---@class tots.View
---@field line_ranges tots.LineRange[]
---@field width integer Cells for text in the narrowest window
---@field top_line integer

--- Lines fetched beyond the view, so that scrolling finds them drawn.
local MARGIN = 40
local SIGN_WIDTH = 2

---@return table<integer, tots.View> by_buffer
function M.visible()
  ---@type table<integer, tots.View>
  local views = {}
  for _, window in ipairs(vim.api.nvim_tabpage_list_wins(0)) do
    local info = vim.fn.getwininfo(window)[1]
    local top_line = vim.fn.line("w0", window) - 1
    local view = views[info.bufnr] or { line_ranges = {}, width = math.huge, top_line = top_line }
    views[info.bufnr] = view
    -- The region bar may be about to open the sign column.
    view.width = math.min(view.width, info.width - math.max(info.textoff, SIGN_WIDTH))
    local range = { start = math.max(0, top_line - MARGIN), ["end"] = vim.fn.line("w$", window) + MARGIN }
    table.insert(view.line_ranges, range)
  end
  return views
end

return M
