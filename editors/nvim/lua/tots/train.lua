-- Runs `tots train`, shows its progress and result, and offers to use the model.
local actions = require("tots.actions")
local config = require("tots.config")
local server = require("tots.server")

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

--- In a window of its own, while the cursor stays in the text.
---@param lines string[]
local function show_report(lines)
  local buffer = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_lines(buffer, 0, -1, false, lines)
  vim.bo[buffer].bufhidden, vim.bo[buffer].modifiable = "wipe", false
  vim.keymap.set("n", "q", "<Cmd>close<CR>", { buffer = buffer })
  vim.api.nvim_open_win(buffer, false, { split = "above", win = -1 })
  vim.cmd.redraw()
end

---@param argument { uri: string?, model: string, want: string? }
---@param classes string[]
local function use_in_project(argument, classes)
  server.execute("tots.useModel", argument, function(err, used)
    if err then
      return vim.notify("The project keeps its model. " .. err.message, vim.log.levels.ERROR)
    end
    actions.use_model(nil)
    if not used.droppedWish or argument.want then
      return vim.notify(used.message)
    end
    vim.ui.select(classes, { prompt = used.message .. " Which class should its texts be?" }, function(class)
      if class then
        use_in_project(vim.tbl_extend("force", argument, { want = class }), classes)
      end
    end)
  end)
end

---@param argument { uri: string?, model: string, want: string? }
---@param trained { summary: string, classes: string[] }
local function offer(argument, trained)
  local uses = { "Use it in this project (sets model in tots.toml)", "Try it until I quit" }
  local prompt = ("Trained %s. %s"):format(vim.fs.basename(argument.model), trained.summary)
  vim.ui.select(uses, { prompt = prompt }, function(use)
    if use == uses[1] then
      use_in_project(argument, trained.classes)
    elseif use then
      actions.use_model(argument.model)
    end
  end)
end

---@param args string[] The model's path, then `NAME=FOLDER` for each class
function M.run(args)
  local model = vim.fs.abspath(args[1] or ".")
  local command = command_line(model, vim.list_slice(args, 2))
  if not command then
    return vim.notify(USAGE, vim.log.levels.WARN)
  end
  local warnings = {}
  local uri = server.is_attached(vim.api.nvim_get_current_buf()) and vim.uri_from_bufnr(0) or nil
  ---@param finished vim.SystemCompleted
  local function on_exit(finished)
    if finished.code ~= 0 or finished.signal ~= 0 then
      return vim.notify("Training failed. " .. table.concat(warnings, "\n"), vim.log.levels.ERROR)
    end
    local rules = vim.system({ config.options.program, "rules", "-m", model }, { text = true }):wait()
    local report = (rules.code == 0 and rules.stdout or rules.stderr) or ""
    show_report(vim.list_extend(vim.split(report, "\n"), warnings))
    offer({ uri = uri, model = model }, vim.json.decode(finished.stdout))
  end
  vim.system(command, { text = true, stderr = stderr_reader(warnings) }, vim.schedule_wrap(on_exit))
end

return M
