-- What the PDF does differently from the site.

if not quarto.doc.is_format("typst") then return {} end

local STATEMENTS = { ["def-"] = true, ["exr-"] = true, ["prp-"] = true, ["thm-"] = true }

local function call(name, blocks)
  return pandoc.Blocks({ pandoc.RawBlock("typst", "#" .. name .. "[") })
    .. pandoc.Blocks(blocks) .. pandoc.Blocks({ pandoc.RawBlock("typst", "]") })
end

-- publishing/render/cutting.py finds a tab by its first and last lines.
local function tabs(blocks)
  local result, closing = pandoc.Blocks({}), pandoc.RawBlock("typst", "] // tab")
  for i, block in ipairs(blocks) do
    if block.t == "Header" then
      if i > 1 then result:insert(closing) end
      local name = pandoc.json.encode(pandoc.utils.stringify(block.content))
      result:insert(pandoc.RawBlock("typst", "#tab(" .. name .. ")["))
    else
      result:insert(block)
    end
  end
  result:insert(closing)
  return result
end

local function is_printed(div)
  return div.classes:includes("cell-output") and #div.content == 1
    and div.content[1].t == "CodeBlock"
end

function Div(div)
  if div.classes:includes("panel-tabset") then
    return tabs(div.content)
  elseif div.classes:includes("one-page") then
    return call("block(breakable: false)", div.content)
  elseif is_printed(div) then
    return call("printed", div.content)
  elseif STATEMENTS[div.identifier:sub(1, 4)] then
    -- Quarto sets the body in italics, code included: this undoes it.
    div.content = call("emph", div.content)
    return call("statement", { div })
  elseif div.classes:includes("proof") then
    local last, mark = div.content[#div.content], pandoc.RawInline("typst", "#h(1fr)#sym.qed")
    if last.t == "Para" then last.content:insert(mark) else div.content:insert(pandoc.Para({ mark })) end
    return div
  elseif div.identifier == "refs" then
    return call("reference-list", { div })
  end
end

local function is_formula(block)
  local first = block.t == "Para" and block.content[1]
  return first and first.t == "Math" and first.mathtype == "DisplayMath"
end

local function is_short_cell(block)
  return block.t == "CodeBlock" and block.classes:includes("cell-code")
    and select(2, block.text:gsub("\n", "")) < 14
end

-- A formula stays with the sentence that opens it, and a short cell with its output.
function Blocks(blocks)
  local result = pandoc.Blocks({})
  for i, block in ipairs(blocks) do
    local after = blocks[i + 1]
    local has_output = after and after.t == "RawBlock" and after.text == "#printed["
    if after and block.t == "Para" and is_formula(after) or has_output and is_short_cell(block) then
      result:extend(call("leading", { block }))
    else
      result:insert(block)
    end
  end
  return result
end

-- Left bare, an anchor's label would replace that of the heading above it.
function Span(span)
  if span.identifier ~= "" and #span.content == 0 then
    return pandoc.RawInline("typst", "#anchor(<" .. span.identifier .. ">);")
  end
end

local function with_address(link)
  local address = link.target:gsub("^https?://", ""):gsub("^www%.", ""):gsub("/$", "")
  if pandoc.utils.stringify(link):find(address, 1, true) then return link end
  return { link, pandoc.RawInline("typst", "#address(" .. pandoc.json.encode(link.target) .. ");") }
end

-- Paper cannot be clicked: a link that leaves the book prints its address.
function Link(link)
  if link.target:match("^https?://") then return with_address(link) end
  local file = link.target:match("^%.%./([^#]*)$") or link.target:match("^%.%./(slides/.*)")
  if not file or file:match("^chapters/") or file:match("^index%.") then return end
  local is_archived = not file:match("%.zip$") -- the archive's address is enough
  local site = (os.getenv("ADBOOK_SITE_URL") or ""):gsub("/$", "")
  local path = os.getenv("BOOK_LANG") .. "/" .. file
  if site == "" then
    if is_archived then return link.content end
    return link.content .. { pandoc.RawInline("typst", '#footnote(raw("_site/' .. path .. '"));') }
  end
  link.target = site .. "/" .. path
  return is_archived and link or with_address(link)
end
