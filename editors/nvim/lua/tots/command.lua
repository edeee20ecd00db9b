-- The `:Tots` command.
local actions = require("tots.actions")

local M = {}

---@type table<string, fun(args: string[])>
local SUBCOMMANDS = {
  verdict = actions.verdict,
  toggle = actions.toggle,
  next = actions.next_region,
  restart = require("tots.server").restart,
  train = require("tots.train").run,
  model = function(args)
    if #args == 0 then
      return actions.pick_model()
    end
    actions.use_model(table.concat(args, " "))
  end,
  channels = function(args)
    if #args == 0 then
      return actions.pick_channel()
    end
    actions.use_channels(args)
  end,
}

---@param lead string
---@return string[]
local function subcommands_starting(lead)
  local names = vim.tbl_filter(function(name)
    return vim.startswith(name, lead)
  end, vim.tbl_keys(SUBCOMMANDS))
  table.sort(names)
  return names
end

---@param lead string
---@param line string
---@return string[]
local function complete(lead, line)
  local name = line:match("Tots%s+(%S+)%s")
  if not name then
    return subcommands_starting(lead)
  elseif name ~= "model" and name ~= "train" then
    return {}
  end
  local class, path = lead:match("^([^=]*=)(.*)$")
  return vim.tbl_map(function(file)
    return (class or "") .. vim.fn.escape(file, " ")
  end, vim.fn.getcompletion(path or lead, class and "dir" or "file"))
end

function M.create()
  vim.api.nvim_create_user_command("Tots", function(command)
    local run = SUBCOMMANDS[command.fargs[1] or "verdict"]
    if not run then
      return vim.notify("Usage: :Tots " .. table.concat(subcommands_starting(""), "|"), vim.log.levels.WARN)
    end
    run(vim.list_slice(command.fargs, 2))
  end, { nargs = "*", complete = complete, desc = "Control tots" })
end

return M
