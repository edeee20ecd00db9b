-- End-to-end tests: TOTS_BIN=/path/to/tots nvim --clean -l editors/nvim/test/run.lua

---@type tots.test.Editor
local Editor = dofile(vim.fs.dirname(arg[0]) .. "/editor.lua")
-- One of ▁ to █, in UTF-8.
local BAR = "\226\150[\129-\136]"
local failures = 0

---@param name string
---@param body fun(editor: tots.test.Editor)
local function test(name, body)
  local editor = Editor.start()
  local passed, failure = pcall(function()
    body(editor)
    local message = editor:lua("return vim.v.errmsg")
    assert(message == "", message)
  end)
  editor:stop()
  failures = failures + (passed and 0 or 1)
  io.write(passed and "ok    " or "FAIL  ", name, "\n", passed and "" or failure .. "\n")
end

--- Answers each of the next pickers with the first item whose text matches its pattern.
---@param editor tots.test.Editor
---@param ... string
local function will_pick(editor, ...)
  editor:lua(
    [[
      local patterns = { ... }
      vim.ui.select = function(items, options, on_choice)
        table.insert(notices, options.prompt)
        local pattern = table.remove(patterns, 1)
        on_choice(vim.iter(items):find(function(item) return (options.format_item or tostring)(item):find(pattern) end))
      end
    ]],
    ...
  )
end

test("values, regions and the verdict follow edits", function(editor)
  editor:open("easy.txt")
  editor:wait_for_screen("elementary %d+%% · score %-?%d%.%d+ · reading%-level")
  editor:wait_for_screen("▎")
  editor:wait_for_values(4)
  local easy_values, easy_tint = editor:values()[1].bars, editor:regions()[1].tint

  editor:type("ggcG" .. table.concat(Editor.sample("hard.txt"), "<CR>", 1, 3) .. "<Esc>gg")
  editor:wait_for_screen("advanced %d+%%")
  editor:wait_for_values(2)
  assert(editor:values()[1].bars ~= easy_values, "the values did not change")
  assert(editor:regions()[1].tint ~= easy_tint, "the regions did not change")
  assert(editor:lua("return #vim.diagnostic.get(0)") == 0, "regions came as diagnostics too")

  editor:type("ggcGToo short.")
  editor:wait_for_screen("no label")
  editor:wait_for_values(1)
  assert(#editor:regions() == 0, "a text with no label has regions")
end)

test("verse has its values in one column, and a narrow window has them beneath", function(editor)
  editor:open("verse.txt", vim.list_slice(Editor.sample("verse.txt"), 3, 11))
  editor:wait_for("values", function()
    return #editor:values() >= 3
  end)
  for _, row in ipairs(editor:values()) do
    assert(row.column == editor:values()[1].column, editor:screen())
  end
  editor:wait_for_screen("ten to six, +" .. BAR)
  editor:command("vertical leftabove 40new")
  editor:wait_for_screen("ten to six, *\n[^\n]*" .. BAR)
end)

test("deleting a line's last word gives no error", function(editor)
  editor:command("autocmd LspAttach * lua vim.lsp.inlay_hint.enable()")
  editor:open("note.md", { "We met at the café 😀 on Tuesday", "", "Then we went home." })
  editor:wait_for_values(2)
  editor:type("$dawdawdawGdddd")
  editor:wait_for_values(1)
  editor:wait_for_screen("We met at the café +" .. BAR)
end)

test("a CR or a NUL inside a line moves no values to another line", function(editor)
  editor:open("odd.txt", { "One ran.\rTwo sat.\rSix ate.", "", "A nul\nis here." })
  editor:wait_for_values(2)
  editor:wait_for_screen("is here%. +" .. BAR)
  editor:lua([[vim.api.nvim_buf_set_lines(0, 0, 0, false, { "We\rleft\0early.\r", "" })]])
  editor:wait_for_values(3)
  editor:type("GoThe end.<Esc>")
  editor:wait_for_screen("The end%. +" .. BAR)
end)

test("only the lines near the view are drawn, and scrolling draws more", function(editor)
  editor:open("long.txt", vim.fn["repeat"](Editor.sample("easy.txt"), 300))
  editor:wait_for_screen("elementary")
  local marks = editor:lua("return #vim.api.nvim_buf_get_extmarks(0, -1, 0, -1, {})")
  assert(marks < 100, marks .. " marks")
  editor:type("G")
  editor:wait_for("values at the end", function()
    return editor:screen():find("2100:") and #editor:values() > 0
  end)
end)

test("a second unnamed buffer leaves the first its own verdict", function(editor)
  editor:lua("vim.api.nvim_buf_set_lines(0, 0, -1, false, ...)", Editor.sample("easy.txt"))
  editor:command("setfiletype text")
  editor:wait_for_screen("elementary")
  editor:command("new | setfiletype text | call setline(1, 'Too short.') | wincmd p | only")
  editor:type("Gdd")
  editor:wait_for_values(3)
  editor:wait_for_screen("elementary")
end)

test(":Tots next visits each region and wraps", function(editor)
  editor:open("hard.txt")
  editor:wait_for_screen("advanced")
  editor:command("normal! G$")
  local regions = editor:regions()
  table.insert(regions, (assert(regions[1])))
  for count, region in ipairs(regions) do
    editor:command("Tots next")
    editor:wait_for("a region's message", function()
      return editor:lua("return #notices") == count
    end)
    local cursor = editor:lua("return vim.api.nvim_win_get_cursor(0)")
    assert(vim.deep_equal(cursor, { region.line + 1, region.column }), vim.inspect({ cursor, region }))
  end
end)

local WANT = { "# Ours", 'want = "elementary" # for now' }

test("under a wish the status says pass or fail, even while typing", function(editor)
  editor:write("tots.toml", WANT)
  editor:open("easy.txt")
  editor:wait_for_screen("pass · no findings · score %-?%d%.%d+")
  editor:type("ggcG" .. table.concat(Editor.sample("hard.txt"), "<CR>"))
  editor:wait_for_screen("fail · 6 findings · score %d")
  editor:wait_for("marked words in Insert mode", function()
    return #editor:marked_words() > 12
  end)
  editor:type("<Esc>ggcGToo short.")
  editor:wait_for_screen("pass · too short to check")
  editor:wait_for("no marked words", function()
    return #editor:marked_words() == 0
  end)
end)

test("findings are diagnostics that ]d steps through, with no cap and no second mark", function(editor)
  editor:lua("require('tots').setup({ max_regions = 1 })")
  editor:write("tots.toml", WANT)
  editor:open("hard.txt")
  editor:wait_for_findings(6)
  assert(#editor:regions() == 0, "findings are tinted as regions too")
  assert(vim.list_contains(editor:marked_words(), "exacerbating"), vim.inspect(editor:marked_words()))
  editor:type("]d]d")
  editor:wait_for_screen("3:1 *\n%a+: split this sentence")
  editor:command("Tots toggle")
  editor:wait_for_findings(0)
  assert(#editor:marked_words() == 0, "words are still marked")
end)

test("code actions accept a word with no save, and leave a passage out", function(editor)
  local hard = Editor.sample("hard.txt")[1]:match("^.-%.")
  editor:write("tots.toml", WANT)
  editor:command("edit tots.toml")
  editor:open("mixed.md", vim.list_extend({ "Tom sat. " .. hard .. " Pip ran.", "" }, Editor.sample("easy.txt")))
  editor:wait_for_findings(1)
  will_pick(editor, "^Accept", "^Leave this passage out")
  editor:type("/deteriorating<CR>gra")
  editor:wait_for("the word unmarked", function()
    return #editor:read("tots.toml") == 3 and not vim.list_contains(editor:marked_words(), "deteriorating")
  end)
  assert(vim.deep_equal(editor:read("tots.toml"), { WANT[1], WANT[2], 'easy_words = ["deteriorating"]' }))
  editor:type("gra")
  editor:wait_for_screen("pass · no findings")
  local expected = "Tom sat. <!-- tots: off --> " .. hard .. " <!-- tots: on --> Pip ran."
  assert(editor:lua("return vim.fn.getline(1)") == expected, editor:screen())
  editor:command("buffer tots.toml")
  editor:wait_for_screen("easy_words")
end)

test(":Tots toggle hides everything and brings it back", function(editor)
  editor:open("easy.txt")
  editor:wait_for_values(4)
  editor:command("Tots toggle")
  editor:wait_for_values(0)
  assert(#editor:regions() == 0 and not editor:screen():find("elementary"), editor:screen())
  editor:command("Tots toggle")
  editor:wait_for_values(4)
end)

test("a picked model outlasts a restart", function(editor)
  editor:open("easy.txt")
  editor:wait_for_screen("reading%-level")
  will_pick(editor, "^tone")
  editor:command("Tots model")
  editor:wait_for_screen("· tone")
  editor:command("Tots restart")
  editor:type("ggcGToo short.<Esc>")
  editor:wait_for_screen("no label · tone")
  editor:command("Tots")
  editor:wait_for_notice("no label · tone\n.+\nColumns: ")
  editor:wait_for("the first server to stop", function()
    return editor:lua("return #vim.lsp.get_clients()") == 1
  end)
end)

test(":Tots channels hides a picked channel", function(editor)
  editor:open("easy.txt")
  editor:wait_for_screen("elementary")
  local before = editor:values()[1].bars
  will_pick(editor, "^%[x%]")
  editor:command("Tots channels")
  editor:wait_for("fewer values", function()
    return #editor:values()[1].bars < #before
  end)
end)

--- Twelve texts of one style that share too few phrases to count as near-duplicates.
---@param editor tots.test.Editor
local function write_class(editor, folder, sample, sentence_length)
  local words = vim.split(table.concat(Editor.sample(sample), " "):lower(), "%A+", { trimempty = true })
  math.randomseed(1)
  for number = 1, 12 do
    local sentences = {}
    for index = 1, 12 do
      sentences[index] = "The"
      for _ = 1, sentence_length + math.random(4) do
        sentences[index] = sentences[index] .. " " .. words[math.random(#words)]
      end
    end
    editor:write(("%s/%d.txt"):format(folder, number), { table.concat(sentences, ". ") .. "." })
  end
end

test(":Tots train says why it failed, or shows the result and offers the model", function(editor)
  write_class(editor, "plain $(texts)", "easy.txt", 3)
  write_class(editor, "formal", "hard.txt", 24)
  editor:command("edit formal/1.txt")
  editor:command("Tots train mine.tots plain=missing formal=formal")
  editor:wait_for_notice("Training failed%. .+")
  editor:write("tots.toml", { "# Ours", 'want = "elementary"' })
  will_pick(editor, "^Use it in this project", "^plain")
  editor:command([[Tots train mine.tots plain=plain\ $(texts) formal=formal]])
  editor:wait_for_notice("Trained mine%.tots%. .*%d+%%.*now uses mine%.tots, and wants plain")
  editor:wait_for_screen("fail · .* formal %d+%% · mine")
  local report = editor:lua("return table.concat(vim.fn.getbufline(vim.fn.winbufnr(1), 1, '$'), ' ')")
  assert(report:find("plain") and report:find("held.out"), report)
  local expected = { "# Ours", '# want = "elementary"', 'model = "mine.tots"', 'want = "plain"' }
  assert(vim.deep_equal(editor:read("tots.toml"), expected), vim.inspect(editor:read("tots.toml")))
end)

test("a trained model can be used in a folder with no tots.toml and no text open", function(editor)
  write_class(editor, "plain", "easy.txt", 3)
  write_class(editor, "formal", "hard.txt", 24)
  will_pick(editor, "^Use it in this project")
  editor:command("Tots train mine.tots plain=plain formal=formal")
  editor:wait_for_notice("now uses mine%.tots%.")
  assert(vim.deep_equal(editor:read("tots.toml"), { 'model = "mine.tots"' }))
end)

test("a missing program gives one message, and :checkhealth names it", function(editor)
  editor:lua("require('tots').setup({ program = 'no-such-tots' })")
  editor:open("easy.txt")
  editor:open("hard.txt")
  local notices = editor:lua("return notices")
  assert(#notices == 1 and notices[1]:find("cannot run no%-such%-tots"), vim.inspect(notices))
  editor:command("checkhealth tots")
  editor:wait_for_screen("ERROR Cannot run no%-such%-tots")
end)

test(":checkhealth finds the program and the server", function(editor)
  editor:open("easy.txt")
  editor:wait_for_screen("elementary")
  editor:command("checkhealth tots")
  editor:wait_for_screen("OK tots %d.*OK The server is running")
end)

os.exit(failures == 0 and 0 or 1)
