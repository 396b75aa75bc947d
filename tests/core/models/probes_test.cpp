#include "core/eval/word_states.h"
#include "core/models/catalogue.h"
#include "core/queries/layers/layers.h"
#include "core/queries/tasks/typed_labels.h"
#include "core/runs/exchange.h"
#include "core/runs/run_report.h"
#include "core/runs/run_tasks.h"
#include "tests/support/tasks.h"
#include "tests/support/tiny_checkpoint.h"

namespace lexiscope::test {
namespace {

/// Five layers of noise, but for one that also holds the first letter of the word before.
class PlantedModel : public Contextual {
public:
    explicit PlantedModel(size_t layer) : planted_(layer) {}

    std::vector<LayerShape> layerShapes() const override { return {5, {"layer", 26, LayerShape::Reach::Whole}}; }
    size_t limit() const override { return 99; }

    Encoding read(std::string_view text, std::string_view /*second*/, size_t /*most*/) const override {
        Encoding encoding;
        for (const std::string& word : wordsOf(text)) encoding.tokens.push_back({0, word, word});
        return encoding;
    }

    std::vector<Matrix> hiddenStates(std::span<const Encoding> encodings, int /*threads*/) const override {
        std::vector<char> before;
        for (const Encoding& encoding : encodings) {
            for (size_t i = 0; i < encoding.size(); ++i)
                before.push_back(i == 0 ? 'a' : encoding.tokens[i - 1].name[0]);
        }
        Random random(stableHash({before.data(), before.size()}));
        std::vector<Matrix> layers(5);
        for (Matrix& layer : layers) {
            layer = Matrix(before.size(), 26);
            std::generate_n(layer.data(), before.size() * 26, [&] { return random.uniform(); });
        }
        for (size_t row = 0; planted_ < 5 && row < before.size(); ++row)
            layers[planted_].row(row)[before[row] - 'a'] += 1.5F;
        return layers;
    }

private:
    size_t planted_;
};

struct LastValues : TrainingSink {
    void advance(const Position& /*position*/, double /*fraction*/) override {}
    void record(const std::string& metric, const Position& /*position*/, double value) override {
        values[metric] = value;
    }
    void warn(const std::string& /*warning*/) override {}
    void save(const Snapshot& /*snapshot*/) override {}
    Tensors chosenWeights() override { return {}; }
    bool stopRequested() override { return false; }

    std::map<std::string, double> values;
};

std::map<std::string, double> trainOnPlanted(const std::string& model, size_t layer,
                                             const Json& given = Json::object()) {
    TrainingData data{.bases = {{"base", {.model = std::make_shared<PlantedModel>(layer), .untrained = [] {
                                              return std::make_shared<PlantedModel>(9);
                                          }}}}};
    data.tasks["train"] = std::make_shared<Dataset>(datasetOf("train.conll", previousTopics(1500)));
    data.tasks["valid"] = std::make_shared<Dataset>(datasetOf("valid.conll", previousTopics(200, 2)));
    Json settings{{"lr", 0.02}, {"threads", 1}, {"validations", 1}};
    settings.update(given);
    LastValues sink;
    familyNamed(model).train(data, Settings(familyNamed(model).declaration, settings), {}, sink);
    return sink.values;
}

}  // namespace

class ProbesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theMixFindsThePlantedLayerAndSoDoTheControls() {
        for (const size_t layer : {0, 3}) {
            const auto values = trainOnPlanted("probe", layer);
            CHECK_NEAR(values.at(fmt::format("mix/layer_{}", layer)), 1, 0.4);  // equal weights are 0.2
            CHECK_NEAR(values.at("valid/accuracy"), 1, 0.03);
            for (size_t each = 0; each < 5; ++each)
                QCOMPARE(values.at(fmt::format("valid/control/layer_{}", each)) > 0.3, each == layer);
            QVERIFY(values.at("valid/control/untrained") < 0.3 && values.at("valid/control/baseline") < 0.3);
            const auto alone = trainOnPlanted("probe", layer, {{"controls", false}});
            QVERIFY(alone.at("train/loss") == values.at("train/loss") &&
                    alone.at("mix/gamma") == values.at("mix/gamma"));
        }
        CHECK_NEAR(trainOnPlanted("probe", 3, {{"mix-penalty", 100}}).at("mix/layer_3"), 0.2, 0.01);
        QVERIFY(trainOnPlanted("probe", 1, {{"layer", "top-four"}}).at("valid/accuracy") > 0.97);
        QVERIFY(trainOnPlanted("probe", 0, {{"layer", "top-four"}}).at("valid/accuracy") < 0.3);
        QVERIFY(trainOnPlanted("probe", 2, {{"layer", "2"}}).at("valid/accuracy") > 0.97);
        CHECK_REFUSED(trainOnPlanted("probe", 2, {{"layer", "5"}}), "--layer", "0 to 4");
        CHECK_REFUSED(trainOnPlanted("taglm", 2, {{"directions", "forward"}}), "sees both sides");
    }

    void aTaskLeavesItsBaseAloneAndOutlivesIt() {
        TaskLab lab;
        const Path file = lab.workspace.file(lab.base.weights);
        const std::string before = contentsOf(file);
        auto model = loadAs<Contextual>(lab.workspace, lab.base);
        const auto top = [&] {
            const Matrix states = std::move(model->layers(model->read("tool1", {}, 9)).back());
            return Vector(states.row(0).begin(), states.row(0).end());
        };
        const Vector state = top();
        const std::vector runs{lab.train(lab.on("probe")), lab.train(lab.on("taglm"))};
        QVERIFY(contentsOf(file) == before && top() == state && findRun(lab.workspace, lab.base.id) == lab.base);
        deleteRun(lab.workspace, lab.base.id);
        for (const Run& run : runs) {
            const Json answers =
                TypedLabels(*loadAs<Labeller>(lab.workspace, run), {"metal1 tóol2 river3"}).json()["results"];
            QVERIFY(answers[1]["label"] == "metal" && answers[2]["start"] == 13 && answers[2]["end"] == 19);
            QCOMPARE(lab.train(duplicateRequest(run)).weights, run.weights);
            QCOMPARE(runJson(lab.workspace, run)["layer_weights"].size(), 3U);
        }
        model.reset();
        for (const Run& run : listRuns(lab.workspace)) deleteRun(lab.workspace, run.id);
        QVERIFY(!exists(file));
    }

    void everyKindOfBaseCanBeProbed() {
        TaskLab lab;
        std::vector<Run> bases{lab.base, lab.train(lab.on("translator", {{"epochs", 1}, {"validations", 1}}))};
        for (const char* model : {"lstm", "gpt", "bert"})
            bases.push_back(lab.train(lab.request({{"steps", 60}, {"validations", 1}}, model)));
        for (const char* kind : {"gpt2", "roberta"})
            bases.push_back(importRun(lab.workspace, TinyCheckpoint(kind).write(lab.scratch / kind)));
        for (const Run& base : bases) {
            // Sentences that are read together do not sway each other, and the untrained twin is another model.
            const Base loaded =
                loadBases(lab.workspace.folder(), {{"base", {base.name, base.model, base.settings, base.weights}}})
                    .at("base");
            const std::vector<Words> sentences{{"tool1", "a"}, Words(40, "metal2"), {"a", "river3", "tool4"}};
            const auto& model = dynamic_cast<const Contextual&>(*loaded.model);
            const std::vector<Matrix> together = WordStates(model).of(sentences, 1);
            const std::vector<Matrix> alone = WordStates(model).of({&sentences[2], 1}, 1);
            const std::vector<Matrix> twin =
                WordStates(dynamic_cast<const Contextual&>(*loaded.untrained())).of({&sentences[2], 1}, 1);
            for (size_t layer = 0; layer < alone.size(); ++layer) {
                for (size_t i = 0; i < 3 * alone[layer].columns(); ++i)
                    CHECK_NEAR(together[layer].row(42).data()[i], alone[layer].data()[i], 1e-4);
                QVERIFY2(!std::ranges::equal(alone[layer].row(0), twin[layer].row(0)), base.model.c_str());
            }
            RunRequest request = lab.on("probe", {{"epochs", 1}});
            request.parents["base"] = base.id;
            CHECK_EQUAL(lab.train(request).message, "");
        }
    }

    void wordVectorsKnowATopicButNotTheWordBefore() {
        TaskLab lab;
        lab.base = lab.train(lab.request());
        const Run words = lab.train(lab.on("probe"));
        QVERIFY(lab.last(words, "valid/accuracy") < 0.35 && !runJson(lab.workspace, words).contains("layer_weights"));
        const Run sentences = lab.train(lab.on("probe", {}, labelledTopics(400)));
        QCOMPARE(lab.last(sentences, "valid/accuracy"), 1);
        CHECK_EQUAL(TypedLabels(*loadAs<Labeller>(lab.workspace, sentences), {"River1, river2!"}).answers.at(0).label,
                    "river");
        CHECK_REFUSED(lab.train(lab.on("taglm")), "--base", "Contextual");
    }

    void pairsAreComparedAndNumbersAreFitted() {
        TaskLab lab;
        const std::string text = topicText(1200);
        const std::vector<std::string_view> lines = split(text, '\n');
        std::string classes = "label,sentence1,sentence2\n";
        std::string numbers = classes;
        for (size_t i = 0; i < 1200; i += 2) {
            const bool same = lines[i][0] == lines[i + 1][0];
            classes += fmt::format("{},{},{}\n", same ? "same" : "other", lines[i], lines[i + 1]);
            numbers += fmt::format("{}.{:02},{},{}\n", same ? 14 : 10, i % 50, lines[i], lines[i + 1]);
        }
        const Run classifier = lab.train(lab.on("probe", {}, classes));
        QVERIFY(lab.last(classifier, "valid/accuracy") > 0.97);
        CHECK_REFUSED(TypedLabels(*loadAs<Labeller>(lab.workspace, classifier), {"tool1"}), "pair");
        const Run measure = lab.train(lab.on("probe", {{"lr", 0.003}, {"epochs", 10}}, numbers));
        QVERIFY(lab.last(measure, "valid/pearson") > 0.95);
        const TypedLabels typed(*loadAs<Labeller>(lab.workspace, measure),
                                {std::string(lines[0]), std::string(lines[0])});
        CHECK_NEAR(labelValue(typed.answers.at(0).label).value_or(0), 14.25, 1);
    }

    void featuresAreSizedFirstKeptAndMended() {
        TaskLab lab;
        const RunRequest request = lab.on("probe", {{"holdout", 0}, {"controls", false}});
        const uint64_t bytes = datasetOf("a.conll", previousTopics(600)).labels().size() * 3 * 32 * 2;
        QCOMPARE(planRun(lab.workspace.folder(), request).estimate.cacheBytes, bytes);
        const Run first = lab.train(request);
        const Path kept = std::filesystem::directory_iterator(lab.workspace.folder() / "cache")->path();
        QCOMPARE(file_size(kept), bytes);
        QCOMPARE(planRun(lab.workspace.folder(), request).estimate.cacheBytes, 0U);
        resize_file(kept, 100);
        CHECK_EQUAL(lab.train(request).weights, first.weights);
    }

    void aTaggerLearnsFromPartlyLabelledSentencesWhereverStatesJoin() {
        TaskLab lab;
        const std::string whole = previousTopics(900);
        std::string partial;
        for (size_t i = 0; const std::string_view line : split(whole, '\n'))
            partial += (++i % 4 == 0 || line.empty() ? std::string(line)
                                                     : std::string(line.substr(0, line.find(' '))) + " _") +
                       '\n';
        const Run vectors = lab.train(lab.request());
        for (const Json& settings : {Json{{"join", "input"}}, Json{{"join", "input-output"}, {"layer", "top"}},
                                     Json{{"directions", "forward"}}}) {
            RunRequest request = lab.on("taglm", settings, partial);
            request.parents["vectors"] = vectors.id;
            request.sources["test"] = lab.scratch.write("test.conll", previousTopics(50, 9)).string();
            // Guessing gets 40% right. How far so short a training gets depends on how the compiler rounds.
            CHECK_NEAR(lab.last(lab.train(request), "test/accuracy"), 1, 0.15);
        }
        CHECK_REFUSED(lab.train(lab.on("taglm", {}, labelledTopics(200))), "tags words", "probe");
    }

    void aProbeMayWaitForItsBase() {
        TaskLab lab;
        const auto queue = [&](const RunRequest& request) {
            RunPlan plan = planRun(lab.workspace.folder(), request);
            return addRun(lab.workspace, plan);
        };
        lab.base = queue(duplicateRequest(lab.base));
        const std::vector probes{queue(lab.on("probe")), queue(lab.on("probe", {{"seed", 2}})),
                                 queue(lab.on("probe", {{"seed", 2}}))};
        CHECK_MENTIONS(resumeRun(lab.workspace, probes[0].id).message, "queued", "no weights");
        lab.base = resumeRun(lab.workspace, lab.base.id);
        for (const Run& probe : probes)
            CHECK_EQUAL(resumeRun(lab.workspace, probe.id).bases.at("base").weights, lab.base.weights);
        ModelCache cache(lab.workspace.folder());
        const LayerReport report(cache, lab.base, listRuns(lab.workspace));
        QVERIFY(report.entries.size() == 1 && report.entries[0].seeds.size() == 2 &&
                report.entries[0].weights[0].range() > 0);
        CHECK_EQUAL(report.layers, Strings{"characters", "LSTM 1", "LSTM 2"});
    }

    void randomLabelsShowNoLayerToBeBest() {
        TaskLab lab;
        const std::string text = topicText(200);
        for (const uint64_t seed : {1, 2}) {
            Random random(seed);
            std::string examples = "text\tlabel\n";
            for (const std::string_view line : split(trimmed(text), '\n'))
                examples += fmt::format("{}\tclass{}\n", line, random.below(2));
            lab.train(lab.on("probe", {{"validations", 1}}, examples));
        }
        ModelCache cache(lab.workspace.folder());
        const LayerReport report(cache, lab.base, listRuns(lab.workspace));
        QCOMPARE(report.entries.size(), 2U);
        CHECK_EQUAL(report.weightFinding(), "");
        for (const LayerReport::Entry& entry : report.entries)
            QVERIFY(entry.isWithinChance() && !qString(report.scoreFinding(entry)).contains("best layer"));
    }

    void findingsSayWhenTheTextbookDoesNotHold() {
        TaskLab lab;
        ModelCache cache(lab.workspace.folder());
        LayerReport report(cache, lab.base, {});
        const auto entry = [&](const char* name, double low, double noise) {
            return LayerReport::Entry{.name = name,
                                      .seeds = {lab.base},
                                      .weights = {{low, low - noise, low + noise}, {1 - low, 1 - low, 1 - low}}};
        };
        report.entries = {entry("Part of speech", 0.7, 0.01), entry("Word sense", 0.3, 0.01)};
        CHECK_MENTIONS(report.weightFinding(), "as in the textbook");
        report.entries = {entry("Part of speech", 0.3, 0.01), entry("Word sense", 0.7, 0.01)};
        CHECK_MENTIONS(report.weightFinding(), "“Word sense” leans lowest", "does not show here");
        report.entries = {entry("Part of speech", 0.55, 0.1), entry("Word sense", 0.45, 0.1)};
        CHECK_MENTIONS(report.weightFinding(), "no pattern");
        report.entries[0].score = Spread::of({0.6});
        report.entries[0].controls = {
            {"baseline", {0.7}}, {"untrained", {0.6}}, {"layer_0", {0.5}}, {"layer_1", {0.65}}};
        CHECK_MENTIONS(report.scoreFinding(report.entries[0]), "no better than the most frequent",
                       "untrained model does as well");
        report.entries[0].controls["baseline"] = {0.4};
        CHECK_MENTIONS(report.scoreFinding(report.entries[0]), "does not beat");
        report.entries[0].controls["layer_0"] = Spread::of({0.5, 0.66});
        report.entries[0].controls["layer_1"] = Spread::of({0.64, 0.7});
        CHECK_MENTIONS(report.scoreFinding(report.entries[0]), "“layer 1”, within the spread of seeds");
        // Only the outer layers' weights differ by more than the seeds' do.
        report.entries = {entry("Low", 0.5, 0.01), entry("High", 0.2, 0.01)};
        report.entries[0].weights = {{0.5, 0.49, 0.51}, {0.3, 0.3, 0.3}, {0.2, 0.2, 0.2}};
        report.entries[1].weights = {{0.2, 0.2, 0.2}, {0.31, 0.31, 0.31}, {0.49, 0.49, 0.49}};
        CHECK_MENTIONS(report.weightFinding(), "differ in “layer 0”, “layer 2”;");
    }

    void faultsInTheDataNameTheirPlaceAndCause() {
        TaskLab lab;
        const auto plan = [&](const RunRequest& request) { return planRun(lab.workspace.folder(), request); };
        RunRequest request = lab.on("probe", {}, labelledTopics(200));
        request.sources["valid"] =
            lab.scratch.write("dev.csv", "sentence,label\ntool1 tool2,tool\nfruit1,berry\n").string();
        CHECK_MENTIONS(join(plan(request).warnings, " "), "not seen in training", "“berry” (dev.csv, line 3)");
        QCOMPARE(lab.last(lab.train(request), "valid/accuracy"), 0.5);
        request.sources["valid"] = lab.scratch.write("dev.conll", previousTopics(5)).string();
        CHECK_REFUSED(plan(request), "dev.conll holds words", "sentences");
        request.sources = {{"train", lab.scratch.write("one.csv", "text,label\nso good,pos\nfine too,pos\n").string()}};
        CHECK_REFUSED(plan(request), "one.csv", "“pos”", "only one class");
        request.parents.clear();
        CHECK_REFUSED(plan(request), "--base");
        request = lab.on("translator");
        request.sources = {{"train", lab.scratch.write("a.de", "eins\nzwei\ndrei\n").string()},
                           {targetRole("train"), lab.scratch.write("a.en", "one\ntwo\n\n").string()}};
        CHECK_REFUSED(plan(request), "a.de has 3 lines", "a.en has 2", "line 3");
    }
};

LEXISCOPE_SUITE(ProbesTest)

}  // namespace lexiscope::test

#include "probes_test.moc"
