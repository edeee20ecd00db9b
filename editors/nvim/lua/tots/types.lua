---@meta
-- The server's own messages, as docs/lsp.md describes them.

---@class tots.LineRange
---@field start integer
---@field end integer Exclusive

---@class tots.LineValues
---@field line integer
---@field columns string
---@field labelled string

---@class tots.Region
---@field range lsp.Range
---@field class string
---@field color string
---@field message string
---@field words lsp.Range[]

---@class tots.Annotations
---@field version integer
---@field model string
---@field verdict { text: string, detail: string }
---@field legend string
---@field lines tots.LineValues[]
---@field regions tots.Region[]

---@class tots.Channel
---@field name string
---@field label string
---@field description string
---@field shown boolean

---@class tots.Choices
---@field models { name: string, description: string }[]
---@field channels tots.Channel[]
