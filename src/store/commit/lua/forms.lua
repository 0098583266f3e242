-- Jobs that are alike share a form, which lists their `parts` and their `effects` (see forms.rs).
-- Wherever they differ it has a column, {each = values}, and an item's own value is the `nth`.

local function unpacked_with_forms(packed)
  local plan = cmsgpack.unpack(packed)
  for _, item in ipairs(plan.items) do item.form = item.form and plan.forms[item.form] end
  plan.forms = plan.forms or NOTHING
  return plan
end

-- The place of each column in a list, followed by its values.
local function columns_of(list)
  if list.columns then return list.columns end
  local columns = {}
  for place, value in ipairs(list) do
    if type(value) == 'table' and value.each then
      columns[#columns + 1], columns[#columns + 2] = place, value.each
    end
  end
  list.columns = columns
  return columns
end

-- Puts one item's values in the place of the list's columns. They stay until the next item's replace them.
local function filled(list, nth)
  local columns = list.columns or columns_of(list)
  for i = 1, #columns, 2 do list[columns[i]] = columns[i + 1][nth] end
  return list
end

-- The keys of a command or a part: one that all its items share, or one for each.
local function keys_of(list)
  local columns = columns_of(list)
  return columns[1] == 2 and columns[2] or {list[2]}
end
