{% from "outcome.jinja" import outcome %}
{% set counts = {"tests": log.total, "failures": log.total - log.passed, "errors": 0} %}
<?xml version="1.0" encoding="utf-8"?>
<testsuites{{ counts|xmlattr }}>
  <testsuite{{ counts|xmlattr }} name="{{ log.name|text }}">
{% for row in rows %}
    <testcase classname="skelsim.check" name="row {{ row.row }}: {{ (row.question or row.claim)[:100]|text }}">
{% if not row.passed %}
      <failure message="{{ outcome(row.result) }}">{{ row.result|failures|map("text")|join("\n") if row.result }}</failure>
{% endif %}
    </testcase>
{% endfor %}
  </testsuite>
</testsuites>
