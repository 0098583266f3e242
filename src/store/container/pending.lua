-- A group's pending entries. An item that is taken is acked, but never deleted, because other
-- groups own the entry too.
--   pending   a pending entry that is idle for long enough, and was delivered often enough
--   orphan    a pending id whose entry is gone

takes.pending = {}

function takes.pending.need(plan) need('XACK', K.source, plan.group, 'x') end

function takes.pending.select(plan)
  -- Giving an entry back needs its owner and its count, so the reservation must store them.
  plan.annotated = true
  local is_as_read = comparison(plan.items)
  return select_each(plan, stream_length, function(item)
    local row = pending_row(K.source, plan.group, item.id)
    -- An entry that was trimmed since it was read can still be moved, but not one with other bytes.
    if not row or is_as_read(item) == false then return false end
    item.owner, item.delivered = row[2], row[4]
    return (row[3] < 0 or row[3] >= item.idle) and (row[4] < 0 or row[4] >= item.deliveries)
  end)
end

function takes.pending.removal(plan, items)
  return function() redis.call('XACK', K.source, plan.group, unpack(column(items, 'id'))) end
end

function takes.pending.can_give_back(plan)
  if redis.pcall('XPENDING', K.source, plan.group, '-', '+', 1).err then return false end
  for _, item in ipairs(plan.items) do
    if not has_entry(K.source, item.id) then return false end
  end
  return true
end

function takes.pending.give_back(plan)
  for _, item in ipairs(plan.items) do
    local deliveries = item.delivered < 0 and '9223372036854775807' or item.delivered
    redis.call('XCLAIM', K.source, plan.group, item.owner ~= '' and item.owner or 'redlq', 0, item.id,
      'IDLE', item.idle, 'RETRYCOUNT', deliveries, 'FORCE', 'JUSTID')
  end
end

takes.orphan = {need = takes.pending.need, removal = takes.pending.removal}

function takes.orphan.select(plan)
  return select_each(plan, stream_length, function(item)
    return pending_row(K.source, plan.group, item.id) and not has_entry(K.source, item.id)
  end)
end

-- Makes each item's original entry pending again for plan.to_group.
puts.group = {type = 'stream'}

function puts.group.need() need('XCLAIM', K.to, 'x', 'x', 'x', 'x') end

function puts.group.refusal(plan, items)
  for _, item in ipairs(items) do
    if pending_row(K.to, plan.to_group, item.claim) or not has_entry(K.to, item.claim) then
      return {'refused', 'claim', item.claim}
    end
  end
end

function puts.group.write(plan, items)
  for _, item in ipairs(items) do
    -- It counts as idle since it was first published, so that whoever reclaims takes it at once.
    redis.call('XCLAIM', K.to, plan.to_group, 'redlq', 0, item.claim,
      'TIME', item.claim:match('^%d+'), 'RETRYCOUNT', 0, 'FORCE', 'JUSTID')
  end
  return column(items, 'claim')
end
