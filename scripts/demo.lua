-- The live side of the incident that `make console` opens, written as BullMQ would write it.
-- With the word stage it adds the jobs. With the word work it plays one second of traffic.

local now = redis.call('TIME')[1] * 1000
local MINUTE = 60000

-- Returns the new job's id. Any further arguments are more fields of its hash.
local function add(queue, name, data, made, ...)
    local id = redis.call('INCR', queue .. 'id')
    redis.call('HSET', queue .. id, 'name', name, 'data', data, 'opts', '{"attempts":8}',
        'timestamp', made, 'delay', 0, 'priority', 0, ...)
    return id
end

local function failure(tries, at, class, message, frame)
    local stack = table.concat({
        class .. ': ' .. message,
        '    at settle (/app/node_modules/axios/lib/core/settle.js:19:12)',
        '    at IncomingMessage.handleStreamEnd (/app/node_modules/axios/lib/adapters/http.js:599:11)',
        '    at IncomingMessage.emit (node:events:531:35)',
        '    at ' .. frame,
        '    at async Worker.processJob (/app/node_modules/bullmq/dist/cjs/classes/worker.js:455:28)',
        '    at async Worker.retryIfFailed (/app/node_modules/bullmq/dist/cjs/classes/worker.js:640:24)',
    }, '\n')
    return 'atm', tries, 'ats', tries, 'processedOn', at, 'failedReason', message,
        'stacktrace', cjson.encode({ stack })
end

local function delay(queue, id, due)
    redis.call('ZADD', queue .. 'delayed', string.format('%.0f', due * 4096), id)
end

local function start(queue, id)
    redis.call('LPUSH', queue .. 'active', id)
    redis.call('SET', queue .. id .. ':lock', 'demo')
end

local thumbnails, checkout, exports = 'bull:thumbnails:', 'bull:checkout:', 'bull:exports:'

local function photo(n, made, ...)
    local data = string.format('{"photo_id":%d,"sizes":[128,512],"format":"webp"}', 700000 + n)
    return add(thumbnails, 'resize', data, made, ...)
end

local function order(n)
    return string.format('{"order_id":%d,"amount":%d.90,"currency":"EUR",' ..
        '"customer":{"id":%d,"country":"DE"},"api_key":"sk_test_demo%012d"}', 20000 + n, 9 + n * 7 % 190, n * 31, n)
end

-- A backlog that its workers are working off, with junk from a bad deploy in it.
local function stage_thumbnails()
    for n = 1, 17657 do
        local made = now - 4 * MINUTE + n * 13
        local id = n % 9 == 0 and add(thumbnails, 'debug-ping', '{"ping":true}', made) or photo(n, made)
        redis.call('LPUSH', thumbnails .. 'wait', id)
    end
    for n = 1, 4 do
        start(thumbnails, photo(n, now - 5 * MINUTE))
    end
    for n = 1, 7 do
        local at = now - n * 47 * MINUTE
        local id = photo(n, at, failure(8, at, 'Error', 'unsupported image format', 'resize (/app/src/resize.js:12:9)'))
        redis.call('ZADD', thumbnails .. 'failed', at, id)
    end
end

local function failed_order(n, at)
    local class, message = 'AxiosError', 'Request failed with status code 503'
    if n % 25 == 0 then
        class, message = 'TypeError', "Cannot read properties of undefined (reading 'zip')"
    end
    local name = n % 4 == 0 and 'refund' or 'charge'
    local frame = string.format('async %s (/app/src/jobs/%s.js:41:18)', name, name)
    return add(checkout, name, order(n), at - 9 * MINUTE, failure(3 + n % 4, at, class, message, frame))
end

-- A card provider has been failing for half an hour, more and more often.
local function stage_checkout()
    for n = 1, 900 do
        local at = math.floor(now - 30 * MINUTE * (1 - math.sqrt(n / 900)))
        if n % 60 == 1 then
            redis.call('ZADD', checkout .. 'failed', at, failed_order(n, at))
        else
            delay(checkout, failed_order(n, at), now + (90 + n % 120) * MINUTE)
        end
    end
    start(checkout, add(checkout, 'charge', order(901), now))
end

-- A healthy queue, with jobs that wait for their time or for other jobs.
local function stage_exports()
    for n = 1, 12 do
        delay(exports, add(exports, 'nightly', string.format('{"shop":%d}', n), now), now + n * 120 * MINUTE)
    end
    for n = 1, 3 do
        local parent = add(exports, 'bundle', string.format('{"shop":%d}', n), now)
        local child = add(exports, 'collect', string.format('{"shop":%d}', n), now, 'parentKey', exports .. parent)
        redis.call('SADD', exports .. parent .. ':dependencies', exports .. child)
        redis.call('ZADD', exports .. 'waiting-children', now, parent)
        start(exports, child)
    end
end

-- Finishes up to so many waiting jobs, and keeps the last 200 of them.
local function finish(queue, count)
    if redis.call('HEXISTS', queue .. 'meta', 'paused') == 1 then
        return
    end
    for _, id in ipairs(redis.call('RPOP', queue .. 'wait', count) or {}) do
        redis.call('HSET', queue .. id, 'processedOn', now, 'finishedOn', now, 'returnvalue', 'null')
        redis.call('ZADD', queue .. 'completed', now, id)
    end
    for _, id in ipairs(redis.call('ZRANGE', queue .. 'completed', 0, -201)) do
        redis.call('DEL', queue .. id)
        redis.call('ZREM', queue .. 'completed', id)
    end
end

if ARGV[1] == 'stage' then
    for _, queue in ipairs({ thumbnails, checkout, exports }) do
        redis.call('HSET', queue .. 'meta', 'version', 'bullmq:5.81.6', 'opts.maxLenEvents', 10000)
    end
    stage_thumbnails()
    stage_checkout()
    stage_exports()
else
    for n = 1, 5 do
        redis.call('LPUSH', thumbnails .. 'wait', photo(n, now))
    end
    finish(thumbnails, 40 + now / 1000 % 7 * 5)
    delay(checkout, failed_order(tonumber(redis.call('GET', checkout .. 'id')), now), now + 240 * MINUTE)
    finish(checkout, 30)
end
