<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.musrec.musrec</id>
  <name>musrec</name>
  <summary>Play your own music, and find more like any song</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-or-later</project_license>
  <description>
    <p>
      A player that listens to your collection, infers tags for every track, and recommends from
      what you already own. It has radio, journeys, a map and mixes for your tastes, and needs no
      server or account.
    </p>
  </description>
  <launchable type="desktop-id">musrec.desktop</launchable>
  <provides>
    <binary>musrec</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
