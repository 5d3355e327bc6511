const assert = require("node:assert/strict");
const { after, before, beforeEach, test } = require("node:test");
const { Invoice, installSeqdb, sequelize } = require("./shop.js");

before(installSeqdb);
after(() => sequelize.close());
beforeEach(async () => {
  await sequelize.sync({ force: true });
  await sequelize.query("CALL seq_reset_for_tests()");
});

/** @param {InstanceType<typeof Invoice>} invoice */
const save = (invoice) => sequelize.transaction((transaction) => invoice.save({ transaction }));
const build = (cents = 500) => Invoice.build({ tenant: "acme", cents });

test("create puts the values on the object", async () => {
  const expected = { id: "1000", code: "acme-0001", tenant: "acme", cents: 500 };
  assert.deepEqual((await save(build())).toJSON(), expected);
  assert.deepEqual(await Invoice.findAll({ raw: true }), [expected]);
});

test("a bulk create takes two statements", async (context) => {
  const rows = Array.from({ length: 100 }, (_, index) => ({ tenant: index % 2 ? "café" : "acme", cents: 500 }));
  await sequelize.transaction(async (transaction) => {
    const query = context.mock.method(sequelize, "query");
    const invoices = await Invoice.bulkCreate(rows, { transaction });
    assert.equal(query.mock.callCount(), 2);
    assert.deepEqual([invoices[99].get("id"), invoices[99].get("code")], ["1099", "café-0050"]);
  });
  assert.equal(await Invoice.count({ where: { id: 1099, code: "café-0050" } }), 1);
});

test("a failed save leaves no gap and keeps no code", async () => {
  const failed = build(-1);
  await assert.rejects(save(failed), /Out of range/);
  await assert.rejects(build().save(), /in a transaction/);
  assert.equal((await save(build())).get("code"), "acme-0001");
  assert.equal((await save(failed.set("cents", 1))).get("code"), "acme-0002");
});

test("sync leaves seqdb alone", async () => {
  await save(build());
  await sequelize.sync({ alter: true });
  assert.equal((await save(build())).get("code"), "acme-0002");
});
