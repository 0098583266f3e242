-- Putting items into a destination. plan.put is:
--   stream, list   append each item's body
--   group          make each item's original entry pending again for plan.to_group
--
-- Keys: to; to_notify where it applies.

local function need_to_put(plan)
  if plan.put == 'stream' then need('XADD', K.to, 'x', 'x', 'x') end
  if plan.put == 'group' then need('XCLAIM', K.to, 'x', 'x', 'x', 'x') end
  -- RPUSH has no harmless form to probe with. It is always the first write, so it can fail alone.
  if plan.put == 'list' and redis.acl_check_cmd then need('RPUSH', K.to, 'x') end
end

-- A status to return unless the destination will take every item: 'refused', a cause, a detail.
local function unless_accepting(plan, items)
  local found = type_of(K.to)
  if found == 'none' then
    if not plan.create then return {'refused', 'missing'} end
  elseif found ~= (plan.put == 'list' and 'list' or 'stream') then
    return {'refused', 'type', found}
  elseif plan.put == 'stream' and #items ~= 1 then
    -- XADD must not run out of ids half-way. A single one can fail alone.
    local last = record(redis.call('XINFO', 'STREAM', K.to))['last-generated-id']
    if last:find('^18446744073709551615%-') then return {'refused', 'ids'} end
  elseif plan.put == 'group' then
    for _, item in ipairs(items) do
      if pending_row(K.to, plan.to_group, item.claim) or not has_entry(K.to, item.claim) then
        return {'refused', 'claim', item.claim}
      end
    end
  end
end

-- Returns the new ids, for a stream.
local function put(plan, items)
  local ids = {}
  if plan.put == 'list' then
    local notified = K.to_notify and is_list_or_missing(K.to_notify)
    redis.call('RPUSH', K.to, unpack(column(items, 'body')))
    if notified then notify(K.to_notify, #items) end
  elseif plan.put == 'stream' then
    for i, item in ipairs(items) do ids[i] = redis.call('XADD', K.to, '*', unpack(item.body)) end
  else
    for i, item in ipairs(items) do
      -- Idle since it was first published, so that whoever reclaims takes it at once.
      redis.call('XCLAIM', K.to, plan.to_group, 'redlq', 0, item.claim,
        'TIME', item.claim:match('^%d+'), 'RETRYCOUNT', 0, 'FORCE', 'JUSTID')
      ids[i] = item.claim
    end
  end
  return ids
end
