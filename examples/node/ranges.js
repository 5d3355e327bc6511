// Hands out ids from memory, with one round trip for each range.

const mysql = require("mysql2/promise");

/**
 * Each range is drawn in autocommit, so it has committed before any of its ids is used.
 * @param {mysql.Pool} pool
 * @param {string} name a sequence with an increment of 1
 * @param {number} size at most the sequence's cache
 * @returns {AsyncGenerator<bigint, never>}
 */
async function* ids(pool, name, size) {
  for (;;) {
    const [rows] = await pool.query("SELECT seq_reserve(?, ?) AS first", [name, size]);
    const first = BigInt(/** @type {mysql.RowDataPacket[]} */ (rows)[0].first);
    for (let offset = 0n; offset < size; offset++) {
      yield first + offset;
    }
  }
}

/** @returns {Promise<void>} */
async function main() {
  // As a JavaScript number, a value past 2^53 is rounded into its neighbour.
  const pool = mysql.createPool({ uri: process.env.DATABASE_URL, supportBigNumbers: true, bigNumberStrings: true });
  try {
    const options = { start: "9007199254740993", cache: 1000 };
    await pool.query("CALL seq_create('event_id', ?)", [JSON.stringify(options)]);

    const workers = { a: ids(pool, "event_id", 1000), b: ids(pool, "event_id", 1000) };
    for (let round = 0; round < 2; round++) {
      for (const [worker, source] of Object.entries(workers)) {
        console.log(`${worker} ${(await source.next()).value}`);
      }
    }
  } finally {
    await pool.end();
  }
}

main();
