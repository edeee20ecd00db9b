-- Drives a second Neovim by its keys, and reads its screen.

local TEST_FOLDER = vim.fs.dirname(vim.fs.abspath(debug.getinfo(1, "S").source:sub(2)))
local TEXTS = TEST_FOLDER .. "/../../texts/"
local TIMEOUT_MS = 30000

---@class tots.test.Editor
---@field folder string A scratch folder, and the editor's working one
---@field private channel integer
local Editor = {}
Editor.__index = Editor

---@param name string
---@return string[]
function Editor.sample(name)
  return vim.fn.readfile(TEXTS .. name)
end

---@return tots.test.Editor
function Editor.start()
  local folder = vim.fn.tempname()
  vim.fn.mkdir(folder .. "/bin", "p")
  assert(vim.uv.fs_symlink(vim.fs.abspath(assert(vim.env.TOTS_BIN, "set TOTS_BIN")), folder .. "/bin/tots"))
  local command = { vim.v.progpath, "--embed", "--headless", "-n", "-i", "NONE", "-u", TEST_FOLDER .. "/init.lua" }
  local env = { PATH = folder .. "/bin:" .. vim.env.PATH, XDG_STATE_HOME = folder }
  local channel = vim.fn.jobstart(command, { rpc = true, cwd = folder, env = env })
  local editor = setmetatable({ folder = folder, channel = channel }, Editor)
  editor:lua("_G.notices = {}; vim.notify = function(text) table.insert(notices, text) end")
  return editor
end

function Editor:stop()
  vim.fn.jobstop(self.channel)
end

---@param code string
---@return any
function Editor:lua(code, ...)
  return vim.rpcrequest(self.channel, "nvim_exec_lua", code, { ... })
end

---@param command string
function Editor:command(command)
  vim.rpcrequest(self.channel, "nvim_command", command)
end

---@param keys string
function Editor:type(keys)
  vim.rpcrequest(self.channel, "nvim_input", keys)
end

---@param name string
---@param lines string[]
function Editor:write(name, lines)
  local path = vim.fs.joinpath(self.folder, name)
  vim.fn.mkdir(vim.fs.dirname(path), "p")
  vim.fn.writefile(lines, path)
end

---@param name string
---@return string[]
function Editor:read(name)
  return vim.fn.readfile(vim.fs.joinpath(self.folder, name))
end

---@param name string
---@param lines string[]? Left out, the sample of that name
function Editor:open(name, lines)
  self:write(name, lines or Editor.sample(name))
  self:command("edit " .. name)
end

---@return string
function Editor:screen()
  return self:lua([[
    vim.cmd("redraw")
    local cells = {}
    for row = 1, vim.o.lines do
      for column = 1, vim.o.columns do
        table.insert(cells, vim.fn.screenstring(row, column))
      end
      table.insert(cells, "\n")
    end
    return table.concat(cells)
  ]])
end

--- The rows of the screen that hold values.
---@return { bars: string, column: integer }[]
function Editor:values()
  local rows = {}
  for row in vim.gsplit(self:screen(), "\n") do
    local bars, start = unpack(vim.fn.matchstrpos(row, "[▁-█].*"))
    if bars ~= "" then
      table.insert(rows, { bars = bars, column = vim.fn.strdisplaywidth(row:sub(1, start)) })
    end
  end
  return rows
end

---@return { line: integer, column: integer, tint: string }[]
function Editor:regions()
  return self:lua([[
    local namespace = vim.api.nvim_create_namespace("tots")
    local marks = vim.api.nvim_buf_get_extmarks(0, namespace, 0, -1, { details = true, type = "sign" })
    return vim.tbl_map(function(mark) return { line = mark[2], column = mark[3], tint = mark[4].hl_group } end, marks)
  ]])
end

---@return string[]
function Editor:marked_words()
  return self:lua([[
    local namespace = vim.api.nvim_create_namespace("tots.words")
    local marks = vim.api.nvim_buf_get_extmarks(0, namespace, 0, -1, { details = true })
    return vim.tbl_map(function(mark)
      return vim.api.nvim_buf_get_text(0, mark[2], mark[3], mark[4].end_row, mark[4].end_col, {})[1]
    end, marks)
  ]])
end

---@param what string
---@param is_met fun(): any
function Editor:wait_for(what, is_met)
  local deadline = vim.uv.hrtime() + TIMEOUT_MS * 1e6
  while not is_met() do
    if vim.uv.hrtime() > deadline then
      error(("never saw %s\n%s%s"):format(what, self:screen(), vim.inspect(self:lua("return notices"))), 2)
    end
    vim.wait(20)
  end
end

---@param pattern string
function Editor:wait_for_screen(pattern)
  self:wait_for(pattern, function()
    return self:screen():find(pattern)
  end)
end

---@param pattern string
function Editor:wait_for_notice(pattern)
  self:wait_for(pattern, function()
    return table.concat(self:lua("return notices"), "\n"):find(pattern)
  end)
end

---@param count integer
function Editor:wait_for_values(count)
  self:wait_for(count .. " rows of values", function()
    return #self:values() == count
  end)
end

---@param count integer
function Editor:wait_for_findings(count)
  self:wait_for(count .. " diagnostics", function()
    return self:lua("return #vim.diagnostic.get(0)") == count
  end)
end

return Editor
