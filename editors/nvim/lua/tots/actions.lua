-- What `:Tots` can do, but for training.
local annotator = require("tots.annotator")
local config = require("tots.config")
local draw = require("tots.draw")
local findings = require("tots.findings")
local server = require("tots.server")

local M = {}

---@param method string
---@param params table
---@param on_result fun(result: any, encoding: string)
local function ask(method, params, on_result)
  server.request(vim.api.nvim_get_current_buf(), method, params, function(err, result, encoding)
    if result then
      on_result(result, encoding)
    else
      vim.notify("tots: " .. (err and err.message or "tots.toml excludes this file"), vim.log.levels.WARN)
    end
  end)
end

function M.verdict()
  ---@param annotations tots.Annotations
  ask("tots/annotations", { lineRanges = {}, skipFindings = true }, function(annotations)
    local verdict = annotations.verdict
    vim.notify(("%s · %s\n%s\nColumns: %s"):format(verdict.text, annotations.model, verdict.detail, annotations.legend))
  end)
end

function M.toggle()
  config.options.enabled = not config.options.enabled
  server.send_settings()
  annotator.refresh()
end

--- Moves to the next region, wrapping at the end, and says why it is one.
function M.next_region()
  local buffer = vim.api.nvim_get_current_buf()
  ---@param annotations tots.Annotations
  ask("tots/annotations", { lineRanges = {} }, function(annotations, encoding)
    if buffer ~= vim.api.nvim_get_current_buf() then
      return
    end
    local function is_before(a, b)
      return a[1] < b[1] or (a[1] == b[1] and a[2] < b[2])
    end
    local stops = vim.tbl_map(function(region)
      local start = region.range.start
      return { start.line + 1, draw.byte_column(buffer, start, encoding), message = region.message }
    end, annotations.regions)
    table.sort(stops, is_before)
    local cursor = vim.api.nvim_win_get_cursor(0)
    local stop = vim.iter(stops):find(function(candidate)
      return is_before(cursor, candidate)
    end) or stops[1]
    if not stop then
      return vim.notify("tots: this text has no regions or findings")
    end
    vim.fn.setpos("''", vim.fn.getpos("."))
    vim.fn.cursor(stop[1], stop[2] + 1)
    vim.cmd.redraw()
    vim.notify(findings.fit_to_screen(stop.message))
  end)
end

---@param model string? Left out, the project's
function M.use_model(model)
  config.set_model(model)
  server.send_settings()
end

---@param channels string[] Empty for the project's
function M.use_channels(channels)
  config.options.channels = channels
  server.send_settings()
end

function M.pick_model()
  ---@param choices tots.Choices
  ask("tots/choices", {}, function(choices)
    local models = vim.list_extend(choices.models, { { description = "The project's model" } })
    vim.ui.select(models, {
      prompt = "Choose a model",
      format_item = function(model)
        return model.name and ("%s: %s"):format(model.name, model.description) or model.description
      end,
    }, function(model)
      if model then
        M.use_model(model.name)
      end
    end)
  end)
end

--- `vim.ui.select` picks one item, so this shows or hides one channel.
function M.pick_channel()
  ---@param choices tots.Choices
  ask("tots/choices", {}, function(choices)
    vim.ui.select(choices.channels, {
      prompt = "Show or hide a channel",
      format_item = function(channel)
        local mark = channel.shown and "x" or " "
        return ("[%s] %s (%s): %s"):format(mark, channel.name, channel.label, channel.description)
      end,
    }, function(picked)
      if not picked then
        return
      end
      local names = {}
      for _, channel in ipairs(choices.channels) do
        if channel.shown ~= (channel.name == picked.name) then
          table.insert(names, channel.name)
        end
      end
      M.use_channels(names)
    end)
  end)
end

return M
