#include <QRegularExpression>

#include "core/api/causal_lm.h"
#include "core/queries/inside/trace.h"
#include "core/runs/exchange.h"
#include "tests/support/tasks.h"
#include "tests/support/tiny_architecture.h"
#include "tests/support/tiny_checkpoint.h"
#include "tests/support/tiny_elmo.h"

namespace lexiscope::test {
namespace {

/// Works out a calculation as a student would, from the text that the table shows.
class Calculator {
public:
    explicit Calculator(const std::string& text) : rest_(qString(text).remove(' ')) {}

    double all() {
        const double value = sum();
        if (!rest_.isEmpty()) throw Error("Cannot read {}.", rest_.toStdString());
        return value;
    }

    double largest = 0;  ///< Of the numbers read, whose rounding limits the precision.

private:
    bool take(const QString& start) {
        if (!rest_.startsWith(start)) return false;
        rest_.remove(0, start.size());
        return true;
    }

    double sum() {
        double value = product();
        while (rest_.startsWith('+') || rest_.startsWith(u'−'))
            value += take("+") ? product() : take("−") ? -product() : 0;
        return value;
    }

    double product() {
        double value = operand();
        while (rest_.startsWith(u'×') || rest_.startsWith('/'))
            value *= take("×") ? operand() : take("/") ? 1 / operand() : 1;
        return value;
    }

    double operand() {
        if (take("−")) return -operand();
        if (take("√")) return std::sqrt(operand());
        if (take("exp")) return std::exp(operand());
        if (take("tanh")) return std::tanh(operand());
        if (take("σ")) return 1 / (1 + std::exp(-operand()));
        if (take("SiLU")) {
            const double x = operand();
            return x / (1 + std::exp(-x));
        }
        if (take("GELU")) {
            const double x = operand();
            return x * (1 + std::erf(x / std::sqrt(2))) / 2;
        }
        if (take("clip(") || take("(")) {
            const double value = sum();
            const double limit = take(",") ? sum() : INFINITY;
            take(")");
            return std::clamp(value, -limit, limit);
        }
        const QString number = QRegularExpression(R"(^[\d.]+(e[-+]\d+)?)").match(rest_).captured();
        if (number.isEmpty() || !take(number)) throw Error("Cannot read {}.", rest_.toStdString());
        largest = std::max(largest, number.toDouble());
        return number.toDouble();
    }

    QString rest_;
};

/// Returns the first line of a table whose value does not follow from the numbers shown.
std::string firstWrongLine(const Table& table) {
    double above = 0;
    double largestAbove = 0;
    for (const std::vector<Cell>& line : table.rows) {
        const double shown = std::stod(line[2].text);
        const bool adds = line[1].text == PassWorking::sumOfLines;
        Calculator calculator(line[1].text);
        const double expected = adds ? above : line[1].text.empty() ? shown : calculator.all();
        if (!(std::abs(shown - expected) <=
              2e-3 * std::max({std::abs(shown), adds ? largestAbove : calculator.largest}) + 1e-6))
            return fmt::format("{} gives {}:\n{}", line[0].text, expected, table.toText());
        above = adds ? 0 : above + shown;
        largestAbove = std::max(largestAbove, std::abs(shown));
    }
    return {};
}

}  // namespace

class ForwardPassTest : public QObject {
    Q_OBJECT

    TuningLab lab_;
    std::set<PassStep::Kind> kinds_;

    Run runOf(const std::string& name) {
        if (name == "gpt2" || name == "bert" || name == "distilbert")
            return importRun(lab_.workspace, TinyCheckpoint(name).write(lab_.scratch / name), "imported " + name,
                             Json::object());
        if (name.starts_with("hf "))
            return importRun(lab_.workspace, TinyArchitecture(name.substr(3)).write(lab_.scratch / name), name,
                             Json::object());
        if (name == "published elmo")
            return importRun(lab_.workspace, TinyElmo().write(lab_.scratch / "elmo"), name, Json::object());
        if (name.starts_with("tuned ")) return lab_.train(lab_.on(name.substr(6), labelledTopics(60), {{"epochs", 1}}));
        Json settings{{"epochs", 0}, {"steps", 30}, {"validations", 1}, {"snapshots", 1}};
        if (name == "relative") settings.update({{"positions", "relative"}, {"window", 2}});
        if (name == "lstm") settings["layers"] = 2;
        if (name == "elmo") settings["filters"] = 32;
        RunRequest request = lab_.request(settings, name == "relative" ? "gpt" : name == "adaptive" ? "lstm" : name);
        if (name == "adaptive") {
            std::string text = topicText(300);
            for (int word = 0; word < 1500; ++word) text += fmt::format("w{0} w{0}\n", word);
            request.sources["train"] = lab_.scratch.write("many.txt", text + topicText(300)).string();
        }
        return lab_.train(request);
    }

private Q_SLOTS:
    void everySumFollowsFromTheNumbersShown_data() {
        QTest::addColumn<QString>("name");
        for (const char* name :
             {"gpt2", "bert", "distilbert", "relative", "tuned gpt", "tuned bert", "lstm", "adaptive", "awd-lstm",
              "elmo", "published elmo", "hf qwen3", "hf gpt_neox", "hf mpnet", "hf modernbert"})
            QTest::newRow(name) << name;
    }

    void everySumFollowsFromTheNumbersShown() {
        const QFETCH(QString, name);
        const auto trace = askAbout<PassTrace>(
            lab_.workspace, {runOf(name.toStdString())},
            {name.contains("bert") || name == "gpt2" || name.startsWith("hf ") ? "go go, go#"
                                                                               : "tool1 tool2 metal3 tool1"},
            name == "lstm" ? Json{{"temperature", 0.7}, {"top-k", 5}} : Json::object());
        QCOMPARE(trace.pass.steps.back().byOutput, name != "published elmo");
        QCOMPARE(trace.stepNamed("cluster_offsets", 0).has_value(), name == "adaptive");
        Random random(1);
        for (size_t index = 0; index < trace.pass.steps.size(); ++index) {
            const PassStep& step = trace.pass.steps[index];
            kinds_.insert(step.kind);
            QVERIFY(!formulaOf(trace.pass, index).empty());
            for (size_t draw = 0; draw < std::max<size_t>(step.rows(), 8); ++draw) {
                const size_t row = draw % step.rows();
                const size_t column =
                    step.byOutput && draw < 2 ? trace.leadersOf(index, 2)[draw] : random.below(step.columns);
                const PassWorking working = trace.working(index, row, column);
                QCOMPARE(working.lines.back().value, double{step.row(row)[column]});
                QVERIFY2(firstWrongLine(working.table()).empty(),
                         (step.name + ": " + firstWrongLine(working.table())).c_str());
            }
        }
    }

    void everyKindOfSumWasChecked() { QCOMPARE(kinds_.size(), static_cast<size_t>(PassStep::Kind::Softmax) + 1); }

    void aWrongSumIsFoundOut() {
        CHECK_MENTIONS(
            firstWrongLine(
                {{"", "", ""}, {{"a", "2 × (−3)", "-6"}, {"b", "", "1"}, {"Result", PassWorking::sumOfLines, "-4.9"}}}),
            "Result gives -5");
    }

    void theStepsAreThoseOfAnIndependentPass() {
        for (const std::string name : {"gpt2", "bert"}) {
            const auto trace =
                askAbout<PassTrace>(lab_.workspace, {findRun(lab_.workspace, "imported " + name)}, {"go go# go"});
            const Encoding& read = trace.pass.encoding;
            const TinyCheckpoint::Pass expected =
                TinyCheckpoint(name).run(read.each(&Encoding::Token::id), read.each(&Encoding::Token::segment));
            const auto valuesOf = [&](const char* hook, size_t layer) {
                return trace.pass.steps[trace.stepNamed(hook, layer).value()].values;
            };
            for (size_t token = 0; token < read.size(); ++token) {
                CHECK_NEAR(valuesOf("resid_pre", 2)[token * TinyCheckpoint::width], expected.states[1][token][0], 1e-4);
                CHECK_NEAR(valuesOf("pattern", 2)[(read.size() + token) * read.size()], expected.attention[3][token][0],
                           1e-4);
            }
            for (size_t output = 0; output < expected.probabilities[0].size(); ++output)
                CHECK_NEAR(valuesOf("probabilities", 0)[output], expected.probabilities[trace.pass.position][output],
                           1e-4);
            QCOMPARE(trace.notice.empty(), name == "gpt2");
        }
    }

    void temperatureAndTopKActOnTheLastStep() {
        const Run run = findRun(lab_.workspace, "imported gpt2");
        const auto plain = askAbout<PassTrace>(lab_.workspace, {run}, {"go go"});
        const auto sharp = askAbout<PassTrace>(lab_.workspace, {run}, {"go go"}, {{"temperature", 0.5}, {"top-k", 2}});
        const std::vector<WordId> best = plain.leadersOf(plain.pass.steps.size() - 1, 3);
        const Vector& before = plain.pass.steps.back().values;
        const Vector& after = sharp.pass.steps.back().values;
        CHECK_NEAR(after[best[0]], 1 / (1 + std::pow(before[best[1]] / before[best[0]], 2)), 1e-5);
        QCOMPARE(after[best[2]], 0.0F);
    }

    void aModelOfSingleSentencesIsTracedOnTheLastOne() {
        const Run run =
            lab_.train(lab_.request({{"reads", "sentences"}, {"epochs", 0}, {"steps", 10}, {"validations", 1}}, "gpt"));
        const std::string text = "tool1 tool2.\n\nmetal1";
        const auto trace = askAbout<PassTrace>(lab_.workspace, {run}, {text});
        const auto& model = dynamic_cast<const CausalLm&>(*trace.model);
        QCOMPARE(trace.pass.encoding.size(), 2U);
        CHECK_NEAR(trace.pass.steps.back().values[3], model.next(model.lexicon().encode(text, true))[3], 1e-6);
    }

    void aTextThatDoesNotFitIsRefused() {
        const Run run = findRun(lab_.workspace, "imported gpt2");
        CHECK_REFUSED(askAbout<PassTrace>(lab_.workspace, {run}, {"go go go go go go go go go go go go go"}),
                      "at most 12");
        CHECK_REFUSED(askAbout<PassTrace>(lab_.workspace, {run}, {" "}), "no tokens");
        CHECK_REFUSED(askAbout<PassTrace>(lab_.workspace, {run}, {"go"}, {{"position", 9}}), "no token 9");
    }
};

LEXISCOPE_SUITE(ForwardPassTest)

}  // namespace lexiscope::test

#include "forward_pass_test.moc"
