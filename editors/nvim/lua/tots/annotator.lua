-- Keeps what is drawn in the visible buffers up to date.
local config = require("tots.config")
local draw = require("tots.draw")
local server = require("tots.server")
local view = require("tots.view")

local M = {}

local is_scheduled = false

---@param buffer integer
---@param status string?
local function set_status(buffer, status)
  if vim.b[buffer].tots_status ~= status then
    vim.b[buffer].tots_status = status
    vim.cmd("redrawstatus!")
  end
end

---@param buffer integer
local function clear(buffer)
  draw.clear(buffer)
  set_status(buffer, nil)
end

---@param buffer integer
---@param shown tots.View
local function annotate(buffer, shown)
  if not config.options.enabled or not server.is_attached(buffer) then
    return clear(buffer)
  end
  local tick = vim.b[buffer].changedtick
  local params = { lineRanges = shown.line_ranges, skipFindings = true }
  ---@param annotations tots.Annotations?
  server.request(buffer, "tots/annotations", params, function(err, annotations, encoding)
    if err or not vim.api.nvim_buf_is_loaded(buffer) then
      return
    elseif vim.b[buffer].changedtick ~= tick then
      -- Saving moves the tick too, and no edit would follow to ask again.
      M.refresh()
    elseif annotations and config.options.enabled then
      draw.annotations(buffer, annotations, encoding, shown)
      set_status(buffer, ("%s · %s"):format(annotations.verdict.text, annotations.model))
    else
      clear(buffer)
    end
  end)
end

--- A burst of events makes one request for each buffer.
function M.refresh()
  if is_scheduled then
    return
  end
  is_scheduled = true
  vim.defer_fn(function()
    is_scheduled = false
    for buffer, shown in pairs(view.visible()) do
      annotate(buffer, shown)
    end
  end, 5)
end

return M
