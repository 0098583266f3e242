<?xml version="1.0"?>
<ruleset name="redlq">
    <file>.</file>
    <arg name="extensions" value="php"/>
    <rule ref="PSR12">
        <!-- A peer is one script, so it both declares its class and runs. -->
        <exclude name="PSR1.Files.SideEffects"/>
    </rule>
</ruleset>
