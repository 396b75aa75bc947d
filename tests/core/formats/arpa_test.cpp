#include "core/eval/perplexity.h"
#include "core/runs/exchange.h"
#include "core/runs/models.h"
#include "tests/support/samples.h"

namespace lexiscope::test {
namespace {

// The trigram's history "go on" is not listed, as pruning may leave it.
constexpr const char* smallArpa =
    "\\data\\\nngram 1=5\nngram 2=2\nngram "
    "3=1\n\n\\1-grams:\n-2\t<unk>\n-99\t<s>\t-0.5\n-1\t</s>\n-0.25\tgo\t-0.125\n-0.75\ton\n\n"
    "\\2-grams:\n-0.3\ton </s>\n-0.1\t<s> go\t-0.0625\n\n\\3-grams:\n-0.01\tgo on </s>\n\n\\end\\\n";

Perplexity arpaScore(const std::string& arpa, const char* text, Warnings* warnings = nullptr) {
    Lab lab;
    const Run run = importRun(lab.workspace, lab.scratch.write("model", arpa));
    if (warnings != nullptr) *warnings = run.warnings;
    return ScoredText(*loadAs<CausalLm>(lab.workspace, run), text, false).total;
}

std::string arpaWith(const char* before, const char* after) {
    return QString(smallArpa).replace(before, after).toStdString();
}

}  // namespace

class ArpaTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void backingOffFollowsTheFormatHoweverItWasSaved() {
        Strings variants = savedVariants(smallArpa);
        variants.push_back("A title\n\n" +
                           qString(arpaWith("\t", "  ")).replace("\n\n", "\n").replace("=", " =\t").toStdString());
        for (const std::string& variant : variants) {
            Warnings warnings;
            CHECK_NEAR(arpaScore(variant, "go on", &warnings).log10, -0.1 + (-0.0625 - 0.125 - 0.75) - 0.01, 1e-6);
            QVERIFY(warnings.empty());
        }
        CHECK_NEAR(arpaScore(arpaWith("go", "-1"), "-1").log10, -0.1 + (-0.0625 - 0.125 - 1), 1e-6);
    }

    void unknownWordsCountOnlyInOnePerplexity() {
        const Perplexity score = arpaScore(smallArpa, "stop on");
        CHECK_NEAR(score.value(), std::pow(10, (2.5 + 0.75 + 0.3) / 3), 1e-5);
        CHECK_NEAR(score.withoutOov(), std::pow(10, (0.75 + 0.3) / 2), 1e-5);
        Warnings warnings;
        CHECK_NEAR(arpaScore(arpaWith("<unk>", "other"), "stop", &warnings).log10, -100.5 - 1, 1e-5);
        CHECK_MENTIONS(warnings.at(0), "no <unk>");
    }

    void faultsAreNamed() {
        const std::string whole = smallArpa;
        CHECK_REFUSED(arpaScore(whole.substr(0, whole.find("-0.1\t<s>")), ""), "cut off", "2-gram section", "2 rows",
                      "has 1");
        CHECK_REFUSED(arpaScore(arpaWith("-0.3\ton", "nan\ton"), ""), "line 14", "not a finite number");
        CHECK_REFUSED(arpaScore(arpaWith("-0.3\ton", "-0.3\tno"), ""), "line 14", "“no” is not among the 1-grams");
        CHECK_REFUSED(arpaScore(arpaWith("-0.3\ton", "0.3\ton"), ""), "above 0");
        CHECK_REFUSED(arpaScore(arpaWith("on </s>\n-0.1", "on\n-0.1"), ""), "2 words");
        Warnings warnings;
        arpaScore(arpaWith("2=2", "2=3"), "go", &warnings);
        CHECK_MENTIONS(warnings.at(0), "3 rows", "has 2");
    }
};

LEXISCOPE_SUITE(ArpaTest)

}  // namespace lexiscope::test

#include "arpa_test.moc"
