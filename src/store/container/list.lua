-- Lists. An item is an element that still has its bytes at its index.

local function is_list_or_missing(key)
  local found = type_of(key)
  return found == 'list' or found == 'none'
end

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

-- Identical elements can't be told apart and indexes shift, so all items are taken, or none.
function takes.element.select(plan)
  local items = plan.items
  local first = items[1].index
  if redis.call('LLEN', K.source) - #items < plan.floor then return end
  local window = redis.call('LRANGE', K.source, first, items[#items].index)
  for _, item in ipairs(items) do
    if window[item.index - first + 1] ~= item.was then return end
  end
  return items, string.rep('1', #items)
end

function takes.element.removal(plan, items)
  local first, last = items[1].index, items[#items].index
  local length = redis.call('LLEN', K.source)
  local has_wake_list = K.source_wake and type_of(K.source_wake) == 'list'
  return function()
    if last + 1 == #items then
      redis.call('LTRIM', K.source, #items, -1)
    else
      -- One LREM an element would be quadratic. The first write lets a full server accept LSET.
      redis.call('LTRIM', K.source, 0, -1)
      for _, item in ipairs(items) do redis.call('LSET', K.source, item.index, plan.token) end
      redis.call('LREM', K.source, last < length - first and #items or -#items, plan.token)
    end
    if has_wake_list then redis.call('LTRIM', K.source_wake, #items, -1) end
  end
end

function takes.element.can_give_back() return is_list_or_missing(K.source) end

function takes.element.give_back(plan)
  local has_wake_list = plan.source_notify and K.source_wake and is_list_or_missing(K.source_wake)
  local reversed = {}
  for i, item in ipairs(plan.items) do reversed[#plan.items + 1 - i] = item.was end
  redis.call('LPUSH', K.source, unpack(reversed))
  if has_wake_list then pcall(wake, K.source_wake, #reversed) end
end

puts.list = {type = 'list'}

-- RPUSH has no harmless form to probe with. It is always the first write, so it can fail alone.
function puts.list.need()
  if redis.acl_check_cmd then need('RPUSH', K.to, 'x') end
end

function puts.list.write(_, items)
  local has_wake_list = K.to_wake and is_list_or_missing(K.to_wake)
  redis.call('RPUSH', K.to, unpack(column(items, 'body')))
  if has_wake_list then wake(K.to_wake, #items) end
  return {}
end
