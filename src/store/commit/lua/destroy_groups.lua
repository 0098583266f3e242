-- Destroys consumer groups that hold nothing, and that nobody has used since they were read.
--
-- Keys: source. Call: idle, and groups, each with its name and the cursor that it had.
-- Answers: done, a string with a 1 for each group destroyed and a 0 for each spared

local found = {}
for _, flat in ipairs(redis.call('XINFO', 'GROUPS', K.source)) do
  local group = record(flat)
  found[group.name] = group
end

local function is_abandoned(wanted)
  local group = found[wanted.name]
  if not group or group.pending > 0 or group['last-delivered-id'] ~= wanted.cursor then return false end
  for _, flat in ipairs(redis.call('XINFO', 'CONSUMERS', K.source, wanted.name)) do
    if record(flat).idle < call.idle then return false end
  end
  return true
end

-- A full Redis 6.2 refuses all of XGROUP as a script's first write, so one that changes nothing leads.
redis.pcall('XACK', K.source, '', '0-0')

local flags = {}
for i, wanted in ipairs(call.groups) do
  flags[i] = '0'
  if is_abandoned(wanted) then
    redis.call('XGROUP', 'DESTROY', K.source, wanted.name)
    flags[i] = '1'
  end
end
return {'done', table.concat(flags)}
