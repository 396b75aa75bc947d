// Every card that answers a query must offer commands which, run in a shell, give the numbers that the card shows.

#include <QRegularExpression>

#include "core/bundles/bundle.h"
#include "core/formats/picture_file.h"
#include "core/queries/catalogue.h"
#include "tests/support/chat_checkpoint.h"
#include "tests/support/driver.h"
#include "tests/support/program.h"
#include "tests/support/samples.h"

namespace lexiscope::test {
namespace {

struct CardCase {
    const char* name;
    const char* fixture;
    ViewState view;
};

const std::vector<CardCase>& cardCases() {
    constexpr const char* vectors = "workspace-1";
    constexpr const char* ngrams = "workspace-4";
    constexpr const char* networks = "workspace-2";
    constexpr const char* probes = "workspace-3";
    constexpr const char* others = "workspace-3-models";
    const Json inside{{"tab", "inside"}};
    static const std::vector<CardCase> cases{
        {"worked example", vectors, {"words", {"finished", "stopped"}}},
        {"analogy at an epoch",
         vectors,
         {"words",
          {"finished"},
          "WORD1 - WORD2 + WORD3",
          {{"epoch", 1.4}, {"method", "3cosmul"}, {"query-words", "keep"}, {"projection", "near"}}}},
        {"map of axes", vectors, {"words", {"finished"}, "", {{"projection", "axes"}, {"clusters", 3}}}},
        {"word list",
         vectors,
         {"words", {"finished"}, "", {{"tab", "list"}, {"list-projection", "tsne"}, {"map-seed", 2}}}},
        {"scores", others, {"words", {"lsa", "glove"}, "", {{"tab", "scores"}, {"set", "PAIRS"}}}},
        {"differences", others, {"words", {"lsa", "glove"}, "", {{"tab", "differences"}, {"neighbors", 3}}}},
        {"update", vectors, {"words", {"finished"}, "", {{"tab", "inside"}, {"pair", 1}, {"noise", 3}}}},
        {"counts", others, {"words", {"ppmi"}, "", {{"tab", "inside"}, {"window", 1}, {"row", 1}, {"column", 2}}}},
        {"documents", others, {"words", {"tfidf"}, "", {{"tab", "inside"}, {"inside", "WORD1"}}}},
        {"ratios", others, {"words", {"glove"}, "", inside}},
        {"n-grams", others, {"words", {"fasttext"}, "", inside}},
        {"senses", others, {"words", {"multi-sense"}, "", inside}},
        {"watched words", vectors, {"train", {"finished"}, "", {{"watch", "words"}}}},
        {"n-gram table", ngrams, {"predict", {"smoothed"}, "the cat drinks", {{"tab", "table"}, {"alpha", 0.03}}}},
        {"whiteboard", ngrams, {"data", {}, "", {{"tab", "ngrams"}, {"smoothing", "kneser-ney"}}}},
        {"whiteboard pairs", ngrams, {"data", {}, "", {{"tab", "pairs"}, {"window", 1}}}},
        {"three ways", probes, {"layers", {"elmo"}, "bank", {{"tab", "contrast"}}}},
        {"weight", networks, {"attention", {"bert"}, "WORD1 WORD2 WORD3", {{"inspect", "weight"}}}},
        {"output", networks, {"attention", {"gpt"}, "WORD1 WORD2 WORD3", {{"inspect", "output"}}}},
        {"ablation", networks, {"attention", {"bert"}, "WORD1 WORD2 WORD3", {{"inspect", "effect"}}}},
        {"next token with another alpha",
         ngrams,
         {"predict", {"smoothed", "long", "lstm"}, "the cat", {{"alpha", 0.03}, {"focus", {{"token", 1}}}}}},
        {"masked token", networks, {"predict", {"bert", "gpt"}, "WORD1 WORD2"}},
        {"rescoring with another alpha",
         ngrams,
         {"predict",
          {"smoothed"},
          "the cat drinks (-1) | the dog rules (-2)",
          {{"tab", "rescore"}, {"alpha", 0.03}, {"weight", 0.8}}}},
        {"n-best lists",
         ngrams,
         {"predict", {"smoothed"}, "", {{"tab", "rescore"}, {"alpha", 5}, {"nbest", "builtin:transcripts"}}}},
        {"generation",
         ngrams,
         {"predict",
          {"smoothed", "lstm"},
          "the",
          {{"tab", "generate"}, {"alpha", 0.03}, {"seed", "4"}, {"samples", "5"}}}},
        {"gates", networks, {"predict", {"lstm"}, "WORD1 WORD2", {{"tab", "gates"}, {"layer", 9}}}},
        {"chat", vectors, {"predict", {"tiny-instruct"}, "go", {{"tab", "chat"}, {"reply", {{"tokens", "4"}}}}}},
        {"merges", ngrams, {"predict", {"pieces"}, "the queens", {{"tab", "pieces"}}}},
        {"attention",
         networks,
         {"attention", {"bert", "gpt"}, "WORD1 WORD2 WORD3", {{"hide-special", true}, {"sort", "entropy"}}}},
        {"logit lens",
         networks,
         {"attention",
          {"gpt"},
          "WORD1 WORD2 WORD3",
          {{"inspect", "effect"},
           {"guess", "layers"},
           {"show", "rollout"},
           {"of", {{"gpt", {{"off", "1:1"}, {"epoch", 0.1}}}}}}}},
        {"forward pass",
         networks,
         {"inside", {"lstm"}, "WORD1 WORD2", {{"at", "probabilities"}, {"temperature", 0.5}, {"top-k", 3}}}},
        {"attention weight in the pass",
         networks,
         {"inside", {"bert"}, "WORD1 WORD2", {{"at", "pattern"}, {"head", 2}, {"column", 1}}}},
        {"attribution", networks, {"inside", {"gpt"}, "WORD1 WORD2", {{"tab", "attribution"}, {"answer", "WORD3"}}}},
        {"patching",
         networks,
         {"inside", {"bert"}, "WORD1 WORD2", {{"tab", "patching"}, {"corrupted", "WORD3 WORD2"}, {"what", "mlp"}}}},
        {"head finder", networks, {"inside", {"gpt"}, "", {{"tab", "heads"}, {"score", "previous"}}}},
        {"input attribution",
         others,
         {"inside", {"tuned-bert"}, "metal1 tool2", {{"tab", "input"}, {"method", "integrated-gradients"}}}},
        {"minimal pairs", ngrams, {"compare", {"smoothed", "long"}, "", {{"tab", "grammar"}}}},
        {"nearest sentences",
         networks,
         {"compare", {"bert", "lstm"}, "", {{"tab", "nearest"}, {"collection", "typed"}}}},
        {"sentence similarity", networks, {"compare", {"bert"}, "", {{"tab", "sts"}}}},
        {"surprisal", ngrams, {"predict", {"smoothed"}, "the cat drinks", {{"tab", "surprisal"}}}},
        {"associations",
         vectors,
         {"words",
          {"finished"},
          "",
          {{"tab", "associations"},
           {"targets-x", "WORD1 WORD2"},
           {"targets-y", "WORD3 WORD4"},
           {"attributes-a", "WORD5"},
           {"attributes-b", "WORD6"}}}},
        {"picture", ngrams, {"attention", {}, "", {{"tab", "picture"}, {"picture", "PICTURE"}, {"noise", "30"}}}},
        {"uses", probes, {"layers", {"elmo"}, "WORD1", {{"uses", {{"colour", "clusters:2"}}}}}},
        {"edit", probes, {"layers", {"elmo"}, "", {{"tab", "edit"}}}},
        {"label", others, {"tasks", {"tuned-bert"}, "", {{"tab", "try"}, {"file", "TEXTS"}}}},
        {"mistakes", others, {"tasks", {"validated"}}},
        {"pretraining", others, {"tasks", {"validated"}, "", {{"tab", "pretraining"}}}},
        {"before and after", others, {"tasks", {"tuned-bert"}, "", {{"tab", "changes"}}}},
        {"curves", networks, {"compare", {"lstm", "rnn"}}},
        {"context", ngrams, {"compare", {"short", "long"}, "", {{"tab", "context"}, {"corpus", "builtin:weather"}}}},
        {"scaling", ngrams, {"compare", {"scaled"}, "", {{"tab", "scaling"}}}},
        {"lengths", ngrams, {"compare", {"copier"}, "", {{"tab", "lengths"}}}},
        {"costs", ngrams, {"compare", {}, "", {{"tab", "costs"}, {"dim", "8"}, {"longest", "128"}}}},
        {"marks", ngrams, {"compare", {}, "", {{"tab", "marks"}, {"marked-on", "builtin:weather"}}}},
    };
    return cases;
}

/// Adds the few runs that no fixture has.
void addMissingRuns(const Path& folder, const Scratch& scratch) {
    Workspace workspace(folder);
    const auto count = [&](const std::string& name, const std::string& source, const Json& settings) {
        trainPlannedRun(
            workspace,
            planRun(folder, {.model = "ngram", .name = name, .sources = {{"train", source}}, .settings = settings}));
    };
    const Path text = scratch.write("five.txt", fiveSentences);
    count("smoothed", text.string(), {{"smoothing", "add-alpha"}, {"alpha", 0.5}, {"order", 2}});
    count("pieces", text.string(), {{"tokenizer", "bpe"}, {"merges", 20}});
    count("copier", "builtin:copy", {{"order", 4}});
    importBundle(workspace, Path(SOURCE_FOLDER) / "tests/fixtures/bundle-1.lexiscope");
}

void addValidatedRun(const Path& folder) {
    Workspace workspace(folder);
    RunRequest request = duplicateRequest(findRun(workspace, "tuned-gpt"));
    request.name = "validated";
    request.change({{"holdout", 0.4}});
    trainPlannedRun(workspace, planRun(folder, request));
}

void addScaledRun(const Path& folder) {
    Workspace workspace(folder);
    trainPlannedRun(workspace,
                    planRun(folder, {.model = "gpt",
                                     .name = "scaled",
                                     .sources = {{"train", "builtin:copy"}},
                                     .settings = {{"dim", 8}, {"steps", 2}, {"holdout", 0.01}, {"validations", 1}}}));
}

/// Replaces the placeholders in a view with files, and with words that its first run knows.
ViewState filledIn(ViewState view, const Path& folder, const Scratch& scratch) {
    Workspace workspace(folder);
    QString json = qString(toText(view.json()));
    if (json.contains("WORD") || json.contains("PAIRS")) {
        const Run run = findRun(workspace, view.runs.front());
        ModelCache cache(folder);
        const auto corpus = cache.corpusOf(run, {});
        std::string pairs;
        for (int i = 1; i < 9; ++i) {
            json.replace(QString("WORD%1").arg(i), qString(corpus->text.types.words[i]));
            pairs += fmt::format("{}\t{}\t{}\n", corpus->text.types.words[i], corpus->text.types.words[i + 1], i % 5);
        }
        json.replace("PAIRS", scratch.write("pairs.tsv", pairs).generic_string().c_str());
    }
    Picture small{24, 20, 1};
    std::iota(small.levels.begin(), small.levels.begin() + 250, 0.0F);
    savePicture(small, scratch / "small.png");
    json.replace("PICTURE", (scratch / "small.png").generic_string().c_str())
        .replace("TEXTS", scratch.write("texts.txt", "metal1 metal2\ntool3\n").generic_string().c_str());
    return ViewState::from(Json::parse(json.toStdString()));
}

/// Every number that a command prints, as text or as JSON.
std::vector<double> numbersPrintedBy(const std::string& command, const Scratch& scratch) {
    const size_t options = command.find(' ', command.find(' ') + 1);
    const Output output = runScript(scratch / "", command + '\n' + std::string(command).insert(options, " --json"));
    if (output.status != 0) throw Error("{} failed: {}", command, output.err);
    static const QRegularExpression number(R"(-?\d+(\.\d+)?(e[-+]?\d+)?)");
    std::vector<double> numbers;
    for (const QRegularExpressionMatch& match : number.globalMatch(qString(output.out)))
        numbers.push_back(match.captured().toDouble());
    return numbers;
}

/// Returns the first figure of the table that is not among the numbers, to its last digit.
std::string firstMissing(const Table& table, std::vector<double> numbers, size_t& checked) {
    std::ranges::sort(numbers);
    for (const std::vector<Cell>& row : table.rows) {
        for (size_t column = 0; column < row.size(); ++column) {
            const auto value = parseNumber<double>(row[column].exact);
            // Timings never repeat, and a list in JSON does not number its items.
            const bool notRepeatable =
                QStringList{"ms", "Seconds", "Rank", "Letters"}.contains(qString(table.columns[column]));
            if (!value || !std::isfinite(*value) || notRepeatable) continue;
            const QString digits = qString(row[column].text).section('e', 0, 0).section('.', 1).remove('%');
            const double unit = std::pow(10, qString(row[column].text).section('e', 1).toInt() - digits.size());
            const double tolerance = std::max(1e-7, digits.isEmpty() ? 1e-6 * std::abs(*value) : 0.51 * unit);
            const auto nearest = std::ranges::lower_bound(numbers, *value - tolerance);
            if (nearest == numbers.end() || *nearest > *value + tolerance)
                return fmt::format("{} under {}", row[column].exact, table.columns[column]);
            ++checked;
        }
    }
    return {};
}

}  // namespace

class CopiedCommandsTest : public QObject {
    Q_OBJECT

    std::set<std::string> copied_;

private Q_SLOTS:
    void eachCardsCommandsGiveItsNumbers_data() {
        QTest::addColumn<size_t>("index");
        for (size_t index = 0; const CardCase& each : cardCases()) QTest::newRow(each.name) << index++;
    }

    void eachCardsCommandsGiveItsNumbers() {
        QFETCH(size_t, index);
        const CardCase& own = cardCases()[index];
        const Scratch scratch;
        const Path folder = copyOfFixture(own.fixture, scratch);
        if (own.fixture == std::string("workspace-4")) addMissingRuns(folder, scratch);
        if (own.view.runs == Strings{"tiny-instruct"}) {
            Workspace workspace(folder);
            importChatModels(workspace, scratch);
        }
        if (own.view.runs == Strings{"validated"}) addValidatedRun(folder);
        if (own.view.runs == Strings{"scaled"}) addScaledRun(folder);
        Driver user(folder);
        user.window.open(filledIn(own.view, folder, scratch));
        user.settle();
        std::map<std::string, std::vector<double>> printed;
        size_t checked = 0;
        for (const QWidget* widget : user.window.currentPage().findChildren<QWidget*>()) {
            const auto* card = dynamic_cast<const Card*>(widget);
            if (card == nullptr || !card->isVisible()) continue;
            // This card's numbers are in a sentence, which its command prints too.
            for (const std::string& command : card->kind() == "Analogy score" ? card->commands() : Strings()) {
                copied_.emplace(splitFields(command).at(1));
                CHECK_MENTIONS(user.labels(), std::string(split(runScript(scratch / "", command).out, '\n').front()));
            }
            if (!card->showsFigure()) continue;
            const QString title = card->accessibleName();
            // The list of runs answers no query, and the step is the difference of two cards that are checked.
            if (title == "Runs" || title == "4 · The step") continue;
            QVERIFY2(!card->commands().empty(), qPrintable(title));
            std::vector<double> numbers;
            for (const std::string& command : card->commands()) {
                copied_.emplace(splitFields(command).at(1));
                if (!printed.contains(command)) printed[command] = numbersPrintedBy(command, scratch);
                numbers.insert(numbers.end(), printed[command].begin(), printed[command].end());
            }
            const std::string missing = firstMissing(card->figure()->table(), numbers, checked);
            QVERIFY2(missing.empty(),
                     qPrintable(title + qString(" shows " + missing + ", unlike " + join(card->commands(), "; "))));
        }
        QVERIFY2(checked > 0, user.labels().c_str());
    }

    void everyQueryWasCopiedOrHasNoCard() {
        std::set<std::string> without;
        for (const CatalogueEntry& query : queryCatalogue()) {
            if (!copied_.contains(query.signature.name)) without.insert(query.signature.name);
        }
        CHECK_EQUAL(without, Strings{"embed", "neighbors", "pmi", "translate", "vector", "zeros"});
    }

    void aCommandWithoutTheChangedAlphaIsFoundOut() {
        const Scratch scratch;
        const Path folder = copyOfFixture("workspace-4", scratch);
        addMissingRuns(folder, scratch);
        Driver user(folder);
        user.window.open(std::ranges::find(cardCases(), "rescoring with another alpha", [](const CardCase& each) {
                             return std::string(each.name);
                         })->view);
        user.settle();
        const Card& card = user.find<Card>("Ranking");
        CHECK_MENTIONS(card.commands().at(0), "--alpha 0.03", "--weight 0.8");
        size_t checked = 0;
        const std::string drifted = qString(card.commands()[0]).remove(" --alpha 0.03").toStdString();
        CHECK_MENTIONS(firstMissing(card.figure()->table(), numbersPrintedBy(drifted, scratch), checked), "under LM");
    }
};

LEXISCOPE_SUITE(CopiedCommandsTest)

}  // namespace lexiscope::test

#include "copied_commands_test.moc"
