-- Runs `tots train`, shows its progress and result, and puts the model to use.
local actions = require("tots.actions")
local config = require("tots.config")

local M = {}

local USAGE = "Usage: :Tots train MODEL NAME=FOLDER NAME=FOLDER…"

---@param model string
---@param classes string[]
---@return string[]?
local function command_line(model, classes)
  local command = { config.options.program, "train", "-o", model, "--format", "jsonl", "--progress", "jsonl" }
  for _, class in ipairs(classes) do
    local name, folder = class:match("^([^=-][^=]*)=(.+)$")
    if not name then
      return nil
    end
    vim.list_extend(command, { "--class", name .. "=" .. vim.fs.abspath(folder) })
  end
  return #classes >= 2 and command or nil
end

---@param warnings string[] Gains each line that is not progress
---@return fun(err: string?, chunk: string?)
local function stderr_reader(warnings)
  local unfinished = ""
  return function(_, chunk)
    local lines = vim.split(unfinished .. (chunk or "\n"), "\n")
    unfinished = table.remove(lines)
    for _, line in ipairs(lines) do
      local is_json, progress = pcall(vim.json.decode, line)
      if is_json and type(progress) == "table" and progress.stage then
        vim.schedule(function()
          vim.api.nvim_echo({ { ("%s, %s of %s"):format(progress.stage, progress.done, progress.total) } }, false, {})
          vim.cmd.redraw()
        end)
      elseif line ~= "" then
        table.insert(warnings, line)
      end
    end
  end
end

---@param args string[] The model's path, then `NAME=FOLDER` for each class
function M.run(args)
  local model = vim.fs.abspath(args[1] or ".")
  local command = command_line(model, vim.list_slice(args, 2))
  if not command then
    return vim.notify(USAGE, vim.log.levels.WARN)
  end
  local warnings = {}
  ---@param finished vim.SystemCompleted
  local function on_exit(finished)
    if finished.code ~= 0 or finished.signal ~= 0 then
      return vim.notify("Training failed. " .. table.concat(warnings, "\n"), vim.log.levels.ERROR)
    end
    actions.use_model(model)
    local summary = ("Now using %s. %s"):format(vim.fs.basename(model), vim.json.decode(finished.stdout).summary)
    vim.notify(table.concat(vim.list_extend({ summary }, warnings), "\n"))
  end
  vim.system(command, { text = true, stderr = stderr_reader(warnings) }, vim.schedule_wrap(on_exit))
end

return M
