-- Highlight groups for the server's colours, faint against the colour scheme's background.
local M = {}

---@type table<string, boolean>
local defined = {}

---@param color integer
---@param strength number
---@return integer
local function tint(color, strength)
  local is_dark = vim.o.background == "dark"
  local background = vim.api.nvim_get_hl(0, { name = "Normal", link = false }).bg or (is_dark and 0x1c1c1c or 0xffffff)
  local opacity = strength * (is_dark and 0.18 or 0.12)
  local mixed = 0
  for _, place in ipairs({ 0x10000, 0x100, 1 }) do
    local over, under = math.floor(color / place) % 256, math.floor(background / place) % 256
    mixed = mixed + math.floor(over * opacity + under * (1 - opacity)) * place
  end
  return mixed
end

---@param color string `#rrggbb`
---@return string tint_group, string bar_group, string word_group
function M.for_region(color)
  local hex = color:sub(2)
  local tint_group, bar_group, word_group = "TotsTint" .. hex, "TotsBar" .. hex, "TotsWord" .. hex
  if not defined[color] then
    defined[color] = true
    vim.api.nvim_set_hl(0, tint_group, { bg = tint(tonumber(hex, 16), 1) })
    vim.api.nvim_set_hl(0, word_group, { bg = tint(tonumber(hex, 16), 2), bold = true, cterm = { reverse = true } })
    vim.api.nvim_set_hl(0, bar_group, { fg = color, ctermfg = "Cyan" })
  end
  return tint_group, bar_group, word_group
end

--- Call after the colour scheme changes.
function M.reset()
  local colors = vim.tbl_keys(defined)
  defined = {}
  vim.iter(colors):each(M.for_region)
  vim.api.nvim_set_hl(0, "TotsValues", { link = "LspInlayHint", default = true })
end

return M
