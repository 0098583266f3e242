-- Trims a bounded number of a stream's oldest entries, all of which every group has finished.
--
-- Keys: source, reservation. Call: before, an id at which to stop whatever the groups have finished.
-- Answers: done, how many were trimmed

local function padded(id)
  return (id:gsub('%d+', function(digits) return string.rep('0', 20 - #digits) .. digits end))
end

-- An open reservation has acked its entries, and may yet have to give them back.
if type_of(K.source) ~= 'stream' or type_of(K.reservation) ~= 'none' then return {'done', 0} end
local groups = redis.call('XINFO', 'GROUPS', K.source)
if #groups == 0 then return {'done', 0} end

local before = call.before
local function stop_at(id)
  if padded(id) < padded(before) then before = id end
end
for _, flat in ipairs(groups) do
  local group = record(flat)
  -- The sequence is raised as text, since Lua's numbers would round a large one.
  local ms, sequence = group['last-delivered-id']:match('(%d+)-(%d+)')
  stop_at(ms .. '-' .. (#sequence < 15 and string.format('%d', sequence + 1) or sequence))
  if group.pending > 0 then stop_at(redis.call('XPENDING', K.source, group.name, '-', '+', 1)[1][1]) end
end

-- Only the approximate form takes a limit. It leaves less than one node for the exact form.
local trimmed = redis.call('XTRIM', K.source, 'MINID', '~', before, 'LIMIT', 20000)
if trimmed == 0 then trimmed = redis.call('XTRIM', K.source, 'MINID', before) end
return {'done', trimmed}
