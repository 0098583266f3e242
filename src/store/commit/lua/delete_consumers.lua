-- Deletes consumers that hold nothing. XGROUP DELCONSUMER would throw their pending entries away.
--
-- Keys: source. Call: group, consumers, and idle (left out for a group too large to list here).
-- Answers: done, a string with a 1 for each consumer deleted and a 0 for each spared

local active = {}
if call.idle then
  for _, flat in ipairs(redis.call('XINFO', 'CONSUMERS', K.source, call.group)) do
    local consumer = record(flat)
    active[consumer.name] = consumer.idle < call.idle
  end
end

-- A full Redis 6.2 refuses all of XGROUP as a script's first write, so one that changes nothing leads.
redis.pcall('XACK', K.source, call.group, '0-0')

local flags = {}
for i, name in ipairs(call.consumers) do
  flags[i] = '0'
  if not active[name] and not redis.call('XPENDING', K.source, call.group, '-', '+', 1, name)[1] then
    redis.call('XGROUP', 'DELCONSUMER', K.source, call.group, name)
    flags[i] = '1'
  end
end
return {'done', table.concat(flags)}
