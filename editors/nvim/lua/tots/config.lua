local M = {}

---@class tots.Options
---@field program? string The tots program: a name on PATH, or a path
---@field filetypes? string[]
---@field enabled? boolean Whether findings, regions and values are shown
---@field model? string A bundled name or a path; overrides tots.toml
---@field channels? string[] Overrides tots.toml
---@field max_regions? integer

-- As in the table of formats, src/files/formats.rs.
local FILETYPES = { "text", "markdown", "quarto", "rmd", "mdx", "rst", "asciidoc", "org", "tex", "plaintex", "html" }

---@type tots.Options
local DEFAULTS = { program = "tots", filetypes = FILETYPES, enabled = true, max_regions = 3 }

local TYPES = {
  program = "string",
  filetypes = "table",
  enabled = "boolean",
  model = "string",
  channels = "table",
  max_regions = "number",
}

M.options = vim.deepcopy(DEFAULTS)

---@param options tots.Options
function M.set(options)
  for name, value in pairs(options) do
    assert(TYPES[name], ("tots has no option %q"):format(name))
    vim.validate(name, value, TYPES[name])
  end
  M.options = vim.tbl_extend("force", DEFAULTS, options)
  M.options.program = M.options.program:gsub("^~", vim.fs.normalize)
  M.set_model(options.model)
end

--- A path is made absolute, since the server does not follow `:cd`.
---@param model string?
function M.set_model(model)
  local is_path = model and (model:find("[/\\.]") or vim.fn.filereadable(model) == 1)
  M.options.model = model and is_path and vim.fs.abspath(model) or model
end

---@return table
function M.server_settings()
  return {
    model = M.options.model,
    channels = M.options.channels,
    maxRegions = M.options.max_regions,
    -- The plugin draws the rest itself.
    diagnostics = M.options.enabled and "findings",
    inlayHints = false,
    codeLens = false,
  }
end

return M
