-- `:checkhealth tots`
local M = {}

---@param program string
local function check_program(program)
  if vim.fn.executable(program) == 0 then
    return vim.health.error("Cannot run " .. program, "Put tots on PATH, or give setup() its path as `program`.")
  end
  local finished = vim.system({ program, "--version" }, { text = true }):wait(5000)
  if finished.code == 0 then
    vim.health.ok(("%s at %s"):format(vim.trim(finished.stdout), vim.fn.exepath(program)))
  else
    vim.health.error(("%s --version failed: %s"):format(program, finished.stderr))
  end
end

function M.check()
  vim.health.start("tots")
  if vim.fn.has("nvim-0.11") == 0 then
    return vim.health.error("tots needs Neovim 0.11 or later")
  end
  if vim.fn.exists(":Tots") ~= 2 then
    vim.health.warn("The plugin is not set up", 'Call require("tots").setup().')
  end
  local options = require("tots.config").options
  check_program(options.program)
  if require("tots.server").client() then
    vim.health.ok("The server is running")
  else
    vim.health.info("The server is not running. It starts for: " .. table.concat(options.filetypes, ", "))
  end
  if not vim.o.termguicolors then
    vim.health.info("Without 'termguicolors', regions get a bar but no tint")
  end
end

return M
