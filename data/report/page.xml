<html lang="en">
<head>
<meta charset="utf-8"/>
<meta name="viewport" content="width=device-width, initial-scale=1"/>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:"/>
<link rel="icon" href="data:,"/>
<title if="provenance.title">{provenance.title} · wattyear report</title>
<title if="provenance.name !provenance.title">{provenance.name} · wattyear report</title>
<title if="!provenance.name">wattyear report</title>
<style file="style.css"/>
</head>
<body>
<header>
  <p class="kicker">wattyear report
    <part if="it_kw it.peak_kw !it.measured_step">· simulated load</part><part if="uncertainty.runs">· range of the answer</part>
    <part if="runs.2.folder">· comparison</part><part if="sweep.points !uncertainty.runs">· sweep</part><part if="size.key">· sizing</part>
    <part if="fit.constant_kw">· calibration</part><part if="load.step">· bill</part><part if="check.result">· meter check</part>
    <part if="scenarios groups">· energy plan</part><part if="utility.boundary">· load data for the utility</part></p>
  <h1>{provenance.title}</h1>
  <h1 if="!provenance.title">{provenance.name}</h1>
  <h1 if="!provenance.name">Results</h1>
  <p class="facts">
    <span>{@period.start} to {@period.end} ({period.timezone})</span>
    <span>{#fleet.nodes} nodes</span>
    <span>{#fleet.gpus} GPUs</span>
    <span>{#fleet.cores} cores</span>
    <span>IT boundary: {it.boundary}</span>
  </p>
  <nav/>
</header>
<main><sections/></main>
<footer>Made by wattyear {provenance.version}.</footer>
<script file="hover.js"/>
</body>
</html>
