-- Sorted sets. An item is a member that still has its score, and whose parts are as they were read.

takes.member = {}

function takes.member.need(plan) need('ZREM', K.source, plan.token) end

function takes.member.has(member) return redis.call('ZSCORE', K.source, member) end

-- A user who may not ask for all the scores at once has each looked up.
function takes.member.select(plan)
  local scores = redis.pcall('ZMSCORE', K.source, unpack(column(plan.items, 'member')))
  return select_each(plan, function() return redis.call('ZCARD', K.source) end, function(item, i)
    local score = scores[i]
    if scores.err then score = redis.call('ZSCORE', K.source, item.member) end
    return score and (score == item.at or tonumber(score) == tonumber(item.at)) and has_parts_as_read(item)
  end)
end

function takes.member.removal(_, items)
  return function() redis.call('ZREM', K.source, unpack(column(items, 'member'))) end
end

function takes.member.can_give_back() return type_of(K.source) == 'zset' or type_of(K.source) == 'none' end

function takes.member.give_back(plan)
  for _, item in ipairs(plan.items) do redis.call('ZADD', K.source, 'NX', item.at, item.member) end
end

puts.zset = {type = 'zset'}

function puts.zset.need() need('ZADD', K.to, 'x', 'x') end

function puts.zset.write(_, items)
  for _, item in ipairs(items) do redis.call('ZADD', K.to, item.at, item.member) end
  return {}
end
