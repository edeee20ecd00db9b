-- A user's whole configuration, as docs/editors.md gives it.
vim.opt.runtimepath:append(vim.fs.dirname(vim.fs.dirname(vim.fs.abspath(debug.getinfo(1, "S").source:sub(2)))))
require("tots").setup()

vim.o.statusline = "%t %m%=%{%v:lua.require'tots'.statusline()%} %l:%c"
vim.o.signcolumn = "yes"
vim.o.linebreak = true
vim.o.termguicolors = true
