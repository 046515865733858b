-- Fill in what publishing/commands/generated.py writes: listings, blocks marked
-- generated="kind", and the edition's version and date.

local function requests_of(el)
  if el.t == "CodeBlock" and el.attributes.source then
    local kind = el.classes:includes("notes") and "annotated" or "listing"
    local copy = el.classes:includes("template") and "template" or "standalone"
    return { { kind, el.attributes.source }, { copy, el.attributes.source } }
  elseif el.t == "Div" and el.attributes.generated then
    return { { el.attributes.generated, el.attributes.of or "" } }
  end
  return {}
end

local function ask(requests)
  local root = quarto.project.directory
  local python = os.getenv("QUARTO_PYTHON") or "python3"
  local arguments = { "publishing", "generate" }
  return pandoc.system.with_working_directory(root, function()
    local input = pandoc.json.encode(requests)
    return pandoc.json.decode(pandoc.pipe(python, arguments, input), false)
  end)
end

local function fill(el, answers)
  local text = answers:remove(1)
  if el.t == "Div" then
    return pandoc.read(text, "markdown").blocks
  end
  el.text = text
  el.attributes.source = nil
  el.attributes["data-standalone"] = answers:remove(1) -- for the copy button
  el.classes:insert("listing")
  return el
end

-- One call to Python answers every request of one kind of element.
local function expand(doc, tag)
  local requests = pandoc.List()
  doc:walk({ [tag] = function(el) requests:extend(requests_of(el)) end })
  if #requests == 0 then return doc end
  local answers = pandoc.List(ask(requests))
  return doc:walk({ [tag] = function(el)
    if #requests_of(el) > 0 then return fill(el, answers) end
  end })
end

function Pandoc(doc)
  if quarto.doc.is_format("typst") then
    doc.meta["edition-line"] = ask({ { "edition", "" } })[1]
  end
  return expand(expand(doc, "Div"), "CodeBlock")
end
