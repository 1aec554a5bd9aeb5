// node every-tool.mjs CLIENT_FOLDER RIDGELINE_CLI LOGDIR REVISION
// Calls every tool through the official client. LOGDIR holds the samples as the runs "before" and "after".
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createRequire } from "node:module";

const [clientFolder, cli, logs, revision] = process.argv.slice(2);
const require = createRequire(`${clientFolder}/`);
const { Client } = require("@modelcontextprotocol/client");
const { StdioClientTransport } = require("@modelcontextprotocol/client/stdio");

const options =
  revision < "2026" ? { supportedProtocolVersions: [revision] } : { versionNegotiation: { mode: { pin: revision } } };
const client = new Client({ name: "ridgeline-tests", version: "1" }, options);
const faults = [];
client.onerror = (error) => faults.push(error.message);
await client.connect(new StdioClientTransport({ command: cli, args: ["mcp", logs] }));

const called = new Set();
async function call(name, args = {}, requestOptions = {}) {
  const result = await client.callTool({ name, arguments: args }, requestOptions);
  assert.ok(!result.isError, `${name}: ${result.content[0].text}`);
  assert.ok(result.content[0].text.length <= 50_000, name);
  called.add(name);
  return JSON.parse(result.content[0].text);
}
const folderOf = (run) => `${logs}/plugins/profile/${run}`;
const fromCli = (...words) => JSON.parse(execFileSync(cli, [...words, "--format", "json"]));
const hasFields = (object, names) => names.split(" ").forEach((name) => assert.ok(name in object, name));
const sum = (rows, key) => rows.reduce((total, row) => total + row[key], 0);
const assertNear = (a, b) => assert.ok(Math.abs(a - b) <= 1e-6 * Math.abs(b), `${a} is not ${b}`);

try {
  assert.equal(client.getNegotiatedProtocolVersion(), revision);
  const { tools } = await client.listTools();
  assert.ok(tools.every((tool) => tool.annotations.readOnlyHint && tool.description));
  const run = "before";

  assert.deepEqual((await call("xprof_list_runs")).runs.toSorted(), ["after", "before"]);
  const progress = [];
  const { hosts } = await call("xprof_hosts", { run }, { onprogress: (each) => progress.push(each.progress) });
  assert.deepEqual(hosts, [{ hostname: "vm", devices: ["CPU:0", "CPU:1"] }]);
  // The client takes an answer before the progress that came with it, and then reports that as a fault.
  const isLateProgress = (fault) => fault.includes("progress");
  await call("xprof_hosts", { run });
  assert.ok(progress.length > 0 || faults.some(isLateProgress));
  assert.deepEqual(progress, [...new Set(progress)].toSorted((a, b) => a - b));

  const ops = fromCli("ops", folderOf(run));
  const allMicroseconds = ops.summary.self_ps / 1e6;
  const overview = await call("xprof_overview", { run });
  assert.equal(overview.summary.mxu_utilization_pct, "N/A");
  assertNear(overview.summary.device_idle_pct + overview.summary.device_duty_cycle_pct, 100);
  assert.equal(overview.top_ops.length, 20);
  hasFields(overview.top_ops[0], "operation category self_time_pct cumulative_time_pct flop_rate_gflops");
  assertNear(overview.top_ops[19].cumulative_time_pct, sum(ops.rows.slice(0, 20), "share_pct"));

  const profile = await call("xprof_op_profile", { run, top: 3 });
  assert.deepEqual(profile.top_ops.map((op) => op.name), ops.rows.slice(0, 3).map((op) => op.name));
  hasFields(profile.top_ops[0], "self_time_us avg_time_us occurrences flop_utilization raw_flops bandwidth_utils");
  assert.equal(profile.total_ops, ops.rows.length);
  assertNear(sum(profile.by_category, "total_time_us"), allMicroseconds);

  const attention = await call("xprof_framework_ops", { run, top: 1000, category: "attention, moe" });
  const inAttention = ops.rows.filter((op) => op.scope?.split("/").includes("attention"));
  assertNear(sum(attention.ops, "total_self_time_us"), sum(inAttention, "self_ps") / 1e6);
  assert.equal(attention.total_ops, attention.ops.length);

  assert.deepEqual((await call("xprof_memory", { run })).allocators, {});

  const pair = { run_a: run, run_b: "after" };
  const expected = fromCli("compare", folderOf(run), folderOf("after"));
  let change = 0;
  for (let offset = 0; offset !== undefined; ) {
    const page = await call("xprof_compare", { ...pair, top: 100, offset });
    change += sum(page.top_changes, "delta_us") + (offset === 0 ? page.delta_outside_ops_us : 0);
    offset = page.next_offset;
  }
  assertNear(change, expected.summary.delta_ps / 1e6);
  assert.deepEqual((await call("compare", { ...pair, top: 100 })).rows, expected.rows);

  assert.deepEqual(
    (await call("runs", { runs: ["before", "after"] })).rows.map((row) => row.step_ps),
    ["before", "after"].map((name) => fromCli("overview", folderOf(name)).summary.step_ps),
  );

  const links = await call("xprof_trace_url", { run });
  hasFields(links, "host overview op_profile memory_viewer pod_viewer framework_op_stats trace_viewer");
  assert.equal(new URL(links.trace_viewer).searchParams.get("view"), "timeline");

  for (const tag of tools.find((tool) => tool.name === "xprof_raw").inputSchema.properties.tag.enum) {
    const { rows } = await call("xprof_raw", { run, tag });
    assert.equal(rows.length > 0, !["kernel_stats", "memory_profile"].includes(tag), tag);
  }

  const dot = ops.rows.find((op) => op.category === "dot");
  const details = await call("op", { run, op: dot.name });
  assert.deepEqual(details.op, dot);
  assert.match(details.hlo, / dot\(/);

  const query = "SELECT op, sum(self_ps) AS self_ps FROM events GROUP BY op LIMIT 5";
  assert.deepEqual((await call("sql", { run, query })).rows, fromCli("sql", folderOf(run), query).rows);

  for (const { name } of tools.filter((tool) => !called.has(tool.name))) {
    const answer = await call(name, { run, device: ["CPU:1"], step: [1, 2], top: 5 });
    const table = fromCli(name, folderOf(run), ..."--device CPU:1 --step 1 --step 2 --top 5".split(" "));
    for (const key of ["view", "summary", "rows", "omitted_rows", "notes"]) assert.deepEqual(answer[key], table[key]);
  }
  assert.equal(called.size, tools.length);

  assert.ok((await client.callTool({ name: "ops", arguments: { run: "absent" } })).isError);
  await assert.rejects(client.callTool({ name: "absent", arguments: {} }), /no tool/);
  assert.deepEqual(faults.filter((fault) => !isLateProgress(fault)), []);
  console.log(`${called.size} tools`);
} finally {
  await client.close();
}
