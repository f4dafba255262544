<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
{% macro style(name) %}
<w:style w:type="paragraph" w:styleId="{{ name | title | replace(" ", "") }}"><w:name w:val="{{ name }}"/><w:basedOn w:val="Normal"/><w:qFormat/>{{ caller() }}</w:style>
{% endmacro %}
{% set typewriter %}<w:rFonts w:ascii="Courier New" w:hAnsi="Courier New" w:cs="Courier New"/>{% endset %}
<w:styles xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
<w:docDefaults>
<w:rPrDefault><w:rPr><w:rFonts w:ascii="Times New Roman" w:hAnsi="Times New Roman"/><w:sz w:val="22"/><w:lang w:val="en-GB"/></w:rPr></w:rPrDefault>
<w:pPrDefault><w:pPr><w:widowControl/><w:spacing w:after="120" w:line="259" w:lineRule="auto"/></w:pPr></w:pPrDefault>
</w:docDefaults>
<w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/><w:qFormat/></w:style>
{% for size, above in ((38, 240), (29, 320), (25, 240), (22, 160), (22, 160), (22, 160)) %}
{% call style("heading " ~ loop.index) %}
<w:pPr><w:keepNext/><w:spacing w:before="{{ above }}"/><w:outlineLvl w:val="{{ loop.index0 }}"/></w:pPr>
<w:rPr><w:b/><w:color w:val="1F3A5F"/><w:sz w:val="{{ size }}"/></w:rPr>
{% endcall %}
{% endfor %}
{% call style("Label") %}<w:pPr><w:keepNext/><w:spacing w:before="120" w:after="40"/></w:pPr><w:rPr><w:b/></w:rPr>{% endcall %}
{% call style("List Bullet") %}<w:pPr><w:numPr><w:numId w:val="1"/></w:numPr><w:spacing w:after="60"/></w:pPr>{% endcall %}
{% call style("Equation") %}<w:pPr><w:spacing w:before="20" w:after="20"/></w:pPr>{% endcall %}
{% call style("Figure") %}<w:pPr><w:keepNext/><w:jc w:val="center"/></w:pPr>{% endcall %}
{% call style("caption") %}<w:pPr><w:spacing w:before="80" w:after="80"/><w:jc w:val="center"/></w:pPr><w:rPr><w:sz w:val="20"/></w:rPr>{% endcall %}
{% call style("Cell") %}<w:pPr><w:spacing w:before="30" w:after="30"/></w:pPr>{% endcall %}
{% call style("Gap") %}<w:pPr><w:spacing w:after="0" w:line="160" w:lineRule="exact"/></w:pPr>{% endcall %}
{% call style("Listing") %}
<w:pPr><w:shd w:val="clear" w:color="auto" w:fill="F5F6F7"/><w:spacing w:after="0" w:line="240" w:lineRule="auto"/><w:ind w:left="567" w:hanging="567"/></w:pPr>
<w:rPr>{{ typewriter }}<w:noProof/><w:sz w:val="18"/></w:rPr>
{% endcall %}
{% call style("Course") %}<w:pPr><w:spacing w:after="0"/><w:jc w:val="center"/></w:pPr><w:rPr><w:sz w:val="26"/></w:rPr>{% endcall %}
{% call style("Details") %}<w:pPr><w:pBdr><w:bottom w:val="single" w:sz="8" w:space="6" w:color="1F3A5F"/></w:pBdr><w:jc w:val="center"/></w:pPr>{% endcall %}
{% call style("Question") %}
<w:pPr><w:keepNext/><w:tabs><w:tab w:val="right" w:pos="9060"/></w:tabs><w:spacing w:before="280"/><w:outlineLvl w:val="1"/></w:pPr>
<w:rPr><w:b/><w:color w:val="1F3A5F"/><w:sz w:val="25"/></w:rPr>
{% endcall %}
{% call style("Option") %}<w:pPr><w:spacing w:after="60"/><w:ind w:left="680" w:hanging="400"/></w:pPr>{% endcall %}
{% call style("Blank") %}<w:pPr><w:tabs><w:tab w:val="right" w:leader="dot" w:pos="9060"/></w:tabs><w:spacing w:before="240"/><w:ind w:left="280"/></w:pPr>{% endcall %}
{% call style("Working") %}<w:pPr><w:spacing w:after="0" w:line="270" w:lineRule="exact"/></w:pPr>{% endcall %}
<w:style w:type="character" w:styleId="Marks"><w:name w:val="Marks"/><w:rPr><w:color w:val="000000"/><w:sz w:val="22"/></w:rPr></w:style>
<w:style w:type="character" w:styleId="Corner"><w:name w:val="Corner"/><w:rPr><w:sz w:val="15"/></w:rPr></w:style>
<w:style w:type="character" w:styleId="Hyperlink"><w:name w:val="Hyperlink"/><w:rPr><w:color w:val="1F3A5F"/><w:u w:val="single"/></w:rPr></w:style>
<w:style w:type="character" w:styleId="Strong"><w:name w:val="Strong"/><w:rPr><w:b/></w:rPr></w:style>
<w:style w:type="character" w:styleId="Code"><w:name w:val="Code"/><w:rPr>{{ typewriter }}<w:noProof/><w:sz w:val="19"/></w:rPr></w:style>
</w:styles>
