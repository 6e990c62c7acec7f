Third-party software in Licet
=============================

Licet itself (licet.jar and lib/licet-*.jar) is under the Apache License 2.0, in LICENSE. Every other file in lib/ is
another project's, unchanged, with whatever licence and notice files its makers put inside it. The list below is made at
build time from what each one declares. Where several licences are given, the project offers a choice or applies
them to different parts. The sources are at the projects' addresses.

HermiT and some other libraries are under the GNU Lesser General Public License. Each is a jar of its own, which you may
replace with another build of the same file name. The texts of the GNU and Eclipse Public licences are in licenses/.

lib/elasticsearch-*.zip is Elastic's server. Licet starts it as a separate program, and only when --elasticsearch is not
given; otherwise the file can be deleted. Its core is offered under the AGPL 3.0, the SSPL 1.0 or the Elastic License 2.0,
and its x-pack modules under the Elastic License 2.0 alone, which restricts offering it as a hosted service. The zip holds
its LICENSE.txt and NOTICE.txt. Its source is at https://github.com/elastic/elasticsearch.
<#list dependencyMap as entry>
<#assign library = entry.getKey()>

${library.groupId}:${library.artifactId}:${library.version}
<#if library.url??>
  Project: ${library.url}
</#if>
<#list library.licenses as license>
  Licence: ${(license.name!"see")?trim}<#if license.url??> <${license.url?trim}></#if>
<#else>
  Licence: ${entry.getValue()?join(", ")}
</#list>
</#list>
