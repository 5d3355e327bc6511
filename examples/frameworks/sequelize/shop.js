const { readFileSync } = require("node:fs");
const { DataTypes, Model, QueryTypes, Sequelize } = require("sequelize");

// Ids are strings, because a JavaScript number past 2^53 is rounded into its neighbour.
const dialectOptions = { supportBigNumbers: true, bigNumberStrings: true };
const sequelize = new Sequelize(process.env.DATABASE_URL ?? "", { dialectOptions, logging: false });

const DRAW = `
  SELECT seq_nextval('invoice_id') AS id, seq_nextcode_for('invoice', tenant) AS code
  FROM JSON_TABLE(?, '$[*]' COLUMNS (n FOR ORDINALITY, tenant TEXT CHARSET utf8mb4 PATH '$')) AS tenants ORDER BY n`;

/**
 * Gives each an id and a code, in one statement.
 * @param {Model[]} invoices
 * @param {import("sequelize").Transactionable} options
 * @returns {Promise<void>}
 */
async function number(invoices, { transaction }) {
  if (!transaction) {
    throw new Error("create invoices in a transaction, or a failed insert leaves a gap in their codes");
  }
  const replacements = [JSON.stringify(invoices.map((invoice) => invoice.get("tenant")))];
  const rows = await sequelize.query(DRAW, { replacements, transaction, type: QueryTypes.SELECT });
  for (const [index, invoice] of invoices.entries()) {
    invoice.set(rows[index]);
  }
}

class Invoice extends Model {}

Invoice.init(
  {
    id: { type: DataTypes.BIGINT, primaryKey: true },
    code: { type: DataTypes.STRING(60), unique: "code" },
    tenant: { type: DataTypes.STRING(40), allowNull: false },
    cents: { type: DataTypes.INTEGER.UNSIGNED, allowNull: false },
  },
  {
    sequelize,
    timestamps: false,
    hooks: { beforeCreate: (invoice, options) => number([invoice], options), beforeBulkCreate: number },
  },
);

/** @returns {Promise<void>} */
async function installSeqdb() {
  // The transaction keeps the statements on one connection of the pool.
  await sequelize.transaction(async (transaction) => {
    for (const statement of JSON.parse(readFileSync(`${__dirname}/seqdb.json`, "utf8"))) {
      await sequelize.query(statement, { transaction, type: QueryTypes.RAW });
    }
  });
}

module.exports = { Invoice, installSeqdb, sequelize };
