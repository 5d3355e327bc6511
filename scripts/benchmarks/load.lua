-- Each event runs the next of the |-separated statements. A # in one stands for a number from 1 to --spread.
sysbench.cmdline.options = {
  statements = {"The statements", ""},
  spread = {"The highest number that # stands for", 1},
  pause = {"Seconds for which a transaction stays open after its statement, or 0 for autocommit", 0},
  reconnect = {"Open a new connection for each statement", false},
}

local driver, connection
local statements, turn = {}, 0

local function run_next()
  turn = turn % #statements + 1
  connection:query((statements[turn]:gsub("#", sysbench.rand.uniform(1, sysbench.opt.spread))))
end

function thread_init()
  driver = sysbench.sql.driver()
  connection = driver:connect()
  for statement in sysbench.opt.statements:gmatch("[^|]+") do table.insert(statements, statement) end
  -- A connection's first call parses the routines, and is left out of the time.
  for _ in ipairs(statements) do run_next() end
end

function event()
  if sysbench.opt.reconnect then
    connection:disconnect()
    connection = driver:connect()
  end
  if sysbench.opt.pause == 0 then return run_next() end
  connection:query("BEGIN")
  run_next()
  connection:query("DO SLEEP(" .. sysbench.opt.pause .. ")")
  connection:query("COMMIT")
end
