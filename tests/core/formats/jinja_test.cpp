#include "core/formats/jinja.h"

#include "tests/support/suite.h"

namespace lexiscope::test {
namespace {

std::string renderedSample(const std::string& source) {
    Json messages;
    for (const auto& [role, content] :
         {std::pair{"system", "Be brief."}, {"user", " <t>a</t>\nHi "}, {"assistant", "Hello"}, {"user", "Bye"}})
        messages.push_back({{"role", role}, {"content", content}});
    return renderChatTemplate(source, {{"messages", messages}, {"tools", nullptr}});
}

}  // namespace

class JinjaTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    /// The expected texts are those of Jinja2 3.1, with the options that transformers sets.
    void templatesRenderAsJinjaDoes_data() {
        QTest::addColumn<QString>("source");
        QTest::addColumn<QString>("expected");
        const auto row = [](const char* name, const char* source, const char* expected) {
            QTest::newRow(name) << source << expected;
        };
        row("loops",
            "{% for m in messages if m.role != 'system' %}{{ loop.index }}/{{ loop.length }}{{ "
            "m['content'] | trim }}{{ '.' if loop.last else ',' }}{% endfor %}",
            "1/3<t>a</t>\nHi,2/3Hello,3/3Bye.");
        row("white space",
            "a\n  {% if true %}\n  b {{- ' c ' -}} \n d\n  {# note #}\n  {%+ if 1 -%}  e{% endif +%}\n{% "
            "endif %}\nf\n",
            "a\n  b c d\n  e\nf");
        row("scopes",
            "{% set x = 1 %}{% set ns = namespace(n=0) %}{% for m in messages[::-1] %}{% set x = 2 "
            "%}{% set ns.n = ns.n + x %}{% if m.role == 'assistant' %}{% break %}{% endif %}{% "
            "endfor %}{{ x }} {{ ns.n }}",
            "1 4");
        row("precedence",
            "{{ 1 + 2 * 3 - -4 % 3 }} {{ -7 // 2 }} {{ 'a' ~ 1 ~ none }} {{ not 1 == 2 and 'x' or "
            "'y' }} {{ 'a' + ' b ' | trim }} {{ (1 > 2) != (2 >= 2) }}",
            "5 -4 a1None x ab True");
        row("undefined",
            "{{ nothing }}{{ nothing is defined }} {{ messages[0].name | default('none') }} {{ tools "
            "is not none }} {{ 'name' not in messages[0] }} {{ messages[9] is undefined }}",
            "False none False True True");
        row("texts",
            "{{ messages[1].content.split('</t>')[-1].lstrip('\\n') | upper }} {{ 'naïve'[1:-1] }} {{ "
            "'naïve' | length }} {{ 'a-b-c'.replace('-', '}}') }} {{ 'the end'.title() }} {{ "
            "\"\\u00e9\\\"\" 'x' }}",
            "HI  aïv 5 a}}b}}c The End é\"x");
        row("lists",
            "{{ messages | selectattr('role', 'equalto', 'user') | list | length }} {{ range(1, 6, "
            "2) | join('+') }} {% for k, v in {'a': [1, 'é'], 'b': {'c': true}}.items() %}{{ k }}={{ "
            "v | tojson }};{% else %}x{% endfor %}{% for i in [] %}{% else %}empty{% endfor %}",
            "2 1+3+5 a=[1, \"é\"];b={\"c\": true};empty");
    }

    void templatesRenderAsJinjaDoes() {
        QFETCH(QString, source);
        QFETCH(QString, expected);
        QCOMPARE(qString(renderedSample(source.toStdString())), expected);
    }

    void theRestIsRefusedByName() {
        CHECK_REFUSED(renderedSample("{% macro a() %}{% endmacro %}"), "The chat template", "macro");
        CHECK_REFUSED(renderedSample("{% include 'a' %}"), "include");
        CHECK_REFUSED(renderedSample("{{ 'a' | wordwrap }}"), "filter", "wordwrap");
        CHECK_REFUSED(renderedSample("{{ 'a'.zfill(3) }}"), "method", "zfill");
        CHECK_REFUSED(renderedSample("{{ raise_exception('No system role') }}"), "refuses", "No system role");
        CHECK_EQUAL(renderedSample("{% if tools %}{{ tools | wordwrap }}{% endif %}a"), "a");
    }

    void mistakesAreNamed() {
        CHECK_REFUSED(renderedSample("{% if a %}"), "lacks an endif");
        CHECK_REFUSED(renderedSample("{{ 'a }}"), "never closed");
        CHECK_REFUSED(renderedSample("{{ 1 + }}"), "ends too early");
        CHECK_REFUSED(renderedSample("{{ 'a' + bos_token }}"), "undefined");
        CHECK_REFUSED(renderedSample("{{ 1 % 0 }}"), "divides by zero");
        CHECK_REFUSED(renderedSample("{{ range('a') }}"), "wrong type");
    }

    void aTemplateCannotTakeUnboundedTimeOrMemory() {
        const std::string repeat = "{% set ns = namespace(a='x') %}{% for i in range(999) %}";
        CHECK_REFUSED(renderedSample(repeat + "{% set ns.a = ns.a + ns.a %}{% endfor %}"), "too large");
        CHECK_REFUSED(renderedSample(repeat + "{% set ns.a = [ns.a] %}{% endfor %}"), "too large");
        CHECK_REFUSED(renderedSample(repeat + "{% for j in range(999) if false %}{% endfor %}{% endfor %}"),
                      "too much work");
        CHECK_REFUSED(renderedSample("{{ " + std::string(200, '(') + " }}"), "nests");
    }
};

LEXISCOPE_SUITE(JinjaTest)

}  // namespace lexiscope::test

#include "jinja_test.moc"
