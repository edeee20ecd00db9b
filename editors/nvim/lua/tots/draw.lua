-- Draws annotations as extmarks.
local highlights = require("tots.highlights")

local M = {}

local namespace = vim.api.nvim_create_namespace("tots")
local GAP = 2

---@param buffer integer
---@param line integer
---@return string?
local function text_of(buffer, line)
  return line >= 0 and vim.api.nvim_buf_get_lines(buffer, line, line + 1, false)[1] or nil
end

--- A Vimscript string holds a NUL as a line feed.
---@param text string?
---@return integer
local function cells_of(text)
  return vim.fn.strdisplaywidth(((text or ""):gsub("%z", "\n")))
end

---@param buffer integer
---@param position lsp.Position
---@param encoding string
---@return integer
function M.byte_column(buffer, position, encoding)
  local text = text_of(buffer, position.line) or ""
  return math.min(#text, vim.str_byteindex(text, encoding, position.character, false))
end

---@param buffer integer
---@param into integer A namespace
---@param region { color: string, words: lsp.Range[] }
---@param encoding string
function M.words(buffer, into, region, encoding)
  local _, _, group = highlights.for_region(region.color)
  for _, word in ipairs(region.words) do
    vim.api.nvim_buf_set_extmark(buffer, into, word.start.line, M.byte_column(buffer, word.start, encoding), {
      end_row = word["end"].line,
      end_col = M.byte_column(buffer, word["end"], encoding),
      hl_group = group,
      -- Above the region's tint.
      priority = 6,
      -- A word that is deleted takes its mark with it.
      invalidate = true,
      undo_restore = false,
      strict = false,
    })
  end
end

---@param buffer integer
---@param region tots.Region
---@param encoding string
local function draw_region(buffer, region, encoding)
  local tint_group, bar_group = highlights.for_region(region.color)
  local first, last = region.range.start, region.range["end"]
  vim.api.nvim_buf_set_extmark(buffer, namespace, first.line, M.byte_column(buffer, first, encoding), {
    end_row = last.line,
    end_col = M.byte_column(buffer, last, encoding),
    hl_group = tint_group,
    sign_text = "▎",
    sign_hl_group = bar_group,
    -- Below diagnostics and version control signs.
    priority = 5,
    strict = false,
  })
end

---@param buffer integer
---@param line integer
---@param text string
---@param column integer
local function draw_beside(buffer, line, text, column)
  vim.api.nvim_buf_set_extmark(buffer, namespace, line, 0, {
    virt_text = { { text, "TotsValues" } },
    virt_text_win_col = column,
    hl_mode = "combine",
  })
end

---@param buffer integer
---@param line integer
---@param text string
---@param width integer
local function draw_beneath(buffer, line, text, width)
  local indent = (" "):rep(width - vim.fn.strdisplaywidth(text) - 1)
  vim.api.nvim_buf_set_extmark(buffer, namespace, line, 0, { virt_lines = { { { indent .. text, "TotsValues" } } } })
end

--- The legend takes the first blank line in view that touches the column.
---@param buffer integer
---@param annotations tots.Annotations
---@param top_line integer
---@param column integer
local function draw_legend(buffer, annotations, top_line, column)
  for _, values in ipairs(annotations.lines) do
    for _, line in ipairs({ values.line - 1, values.line + 1 }) do
      if line >= top_line and text_of(buffer, line) == "" then
        return draw_beside(buffer, line, annotations.legend, column)
      end
    end
  end
end

---@param buffer integer
---@param annotations tots.Annotations
---@param view tots.View
local function draw_values(buffer, annotations, view)
  local room = view.width - vim.fn.strdisplaywidth(annotations.legend) - GAP
  local fits, fitting_count, widest = {}, 0, 0
  for _, values in ipairs(annotations.lines) do
    local width = cells_of(text_of(buffer, values.line))
    if width <= room then
      fits[values.line], fitting_count, widest = true, fitting_count + 1, math.max(widest, width)
    end
  end
  -- Rounded up, so that the column does not move with every letter typed.
  local column = math.min(room, math.ceil(widest / 8) * 8) + GAP
  -- Wrapped prose leaves no room for a column, so its values go under each paragraph.
  local has_column = fitting_count >= #annotations.lines * 0.75
  for _, values in ipairs(annotations.lines) do
    if has_column and fits[values.line] then
      draw_beside(buffer, values.line, values.columns, column)
    else
      draw_beneath(buffer, values.line, values.labelled, view.width)
    end
  end
  if has_column then
    draw_legend(buffer, annotations, view.top_line, column)
  end
end

---@param buffer integer
function M.clear(buffer)
  vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
end

---@param buffer integer
---@param annotations tots.Annotations
---@param encoding string
---@param view tots.View
function M.annotations(buffer, annotations, encoding, view)
  M.clear(buffer)
  for _, region in ipairs(annotations.regions) do
    draw_region(buffer, region, encoding)
    M.words(buffer, namespace, region, encoding)
  end
  draw_values(buffer, annotations, view)
end

return M
