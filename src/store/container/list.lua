-- Lists. An item is an element that still has its bytes, at its index or as far from it as the whole
-- list has shifted. Indexes count from the oldest end, which is the right under plan.from_right.

-- How far the head may have grown between a read and its script.
local LONGEST_SHIFT = 10000

local function is_list_or_missing(key)
  local found = type_of(key)
  return found == 'list' or found == 'none'
end

-- A wake list holds nothing but ones. Any other list of that name is the application's.
local function is_wake_list(key)
  return type_of(key) == 'list' and redis.call('LRANGE', key, 0, 0)[1] == '1'
end

local function may_wake(key) return key and (type_of(key) == 'none' or is_wake_list(key)) end

-- Wakes one worker for each of `count` new elements.
local function wake(key, count)
  local ones = {}
  for i = 1, count do ones[i] = '1' end
  redis.call('RPUSH', key, unpack(ones))
end

takes.element = {}

function takes.element.need()
  need('LTRIM', K.source, 'x', 'x')
  need('LSET', K.source, 'x', 'x')
  need('LREM', K.source, 'x', 'x')
end

local function reversed(values)
  local result = {}
  for i, value in ipairs(values) do result[#values + 1 - i] = value end
  return result
end

-- An index as Redis takes it.
local function place(plan, index) return plan.from_right and -index - 1 or index end

local function window(plan, first, last)
  if last < first then return {} end
  if not plan.from_right then return redis.call('LRANGE', K.source, first, last) end
  return reversed(redis.call('LRANGE', K.source, place(plan, last), place(plan, first)))
end

-- A user who may not search finds nothing.
local function positions(plan, item, within)
  local rank = plan.from_right and -1 or 1
  local found = redis.pcall('LPOS', K.source, item.was, 'RANK', rank, 'COUNT', 1000, 'MAXLEN', within)
  if found.err then return {} end
  if plan.from_right then
    local length = redis.call('LLEN', K.source)
    for i, index in ipairs(found) do found[i] = length - 1 - index end
  end
  return found
end

-- Returns the items that are still in the list if it has shifted by `shift`, with their new indexes,
-- and their flags. Those that the shift puts before the oldest end were popped.
local function shifted_by(plan, shift)
  local items = plan.items
  local first = math.max(items[1].index + shift, 0)
  local elements = window(plan, first, items[#items].index + shift)
  local present = {}
  for _, item in ipairs(items) do
    if item.index + shift >= 0 then
      if elements[item.index + shift - first + 1] ~= item.was or not has_parts_as_read(item) then return end
      present[#present + 1] = item
    end
  end
  local popped = #items - #present
  if popped > 0 and positions(plan, items[1], items[#items].index + LONGEST_SHIFT)[1] then return end
  for _, item in ipairs(present) do item.index = item.index + shift end
  return present, string.rep('0', popped) .. string.rep('1', #present)
end

-- Identical elements can't be told apart, so the items are taken only if all keep their distances.
function takes.element.select(plan)
  if redis.call('LLEN', K.source) - #plan.items < plan.floor then return end
  local items, flags = shifted_by(plan, 0)
  -- Where a batch follows others, a shift may mean that those were not taken.
  if items or call.follows then return items, flags end
  local last, shift = plan.items[#plan.items], nil
  for _, index in ipairs(positions(plan, last, last.index + LONGEST_SHIFT)) do
    if not shift or math.abs(index - last.index) < math.abs(shift) then shift = index - last.index end
  end
  if shift then return shifted_by(plan, shift) end
end

function takes.element.removal(plan, items)
  local first, last = items[1].index, items[#items].index
  local is_near_oldest = last < redis.call('LLEN', K.source) - first
  local is_near_left = is_near_oldest == not plan.from_right
  local has_wake_list = K.source_wake and is_wake_list(K.source_wake)
  return function()
    if last + 1 == #items and plan.from_right then
      redis.call('LTRIM', K.source, 0, -#items - 1)
    elseif last + 1 == #items then
      redis.call('LTRIM', K.source, #items, -1)
    else
      -- One LREM an element would be quadratic. The first write lets a full server accept LSET.
      redis.call('LTRIM', K.source, 0, -1)
      for _, item in ipairs(items) do redis.call('LSET', K.source, place(plan, item.index), plan.token) end
      redis.call('LREM', K.source, is_near_left and #items or -#items, plan.token)
    end
    if has_wake_list then redis.call('LTRIM', K.source_wake, #items, -1) end
  end
end

function takes.element.can_give_back() return is_list_or_missing(K.source) end

function takes.element.give_back(plan)
  local has_wake_list = plan.source_notify and may_wake(K.source_wake)
  redis.call(plan.from_right and 'RPUSH' or 'LPUSH', K.source, unpack(reversed(column(plan.items, 'was'))))
  if has_wake_list then pcall(wake, K.source_wake, #plan.items) end
end

puts.list = {type = 'list'}

local function push_command(plan) return plan.push_left and 'LPUSH' or 'RPUSH' end

-- A push has no harmless form to probe with. It is always the first write, so it can fail alone.
function puts.list.need(plan)
  if redis.acl_check_cmd then need(push_command(plan), K.to, 'x') end
end

function puts.list.write(plan, items)
  local has_wake_list = may_wake(K.to_wake)
  redis.call(push_command(plan), K.to, unpack(column(items, 'body')))
  if has_wake_list then wake(K.to_wake, #items) end
  return {}
end
