#include "core/queries/tasks/tuning.h"
#include "core/base/random.h"
#include "core/eval/mistakes.h"
#include "core/queries/tasks/bulk_labels.h"
#include "core/queries/tasks/evaluate_task.h"
#include "core/queries/tasks/typed_labels.h"
#include "core/runs/exchange.h"
#include "core/runs/sweep.h"
#include "tests/support/tasks.h"
#include "tests/support/tiny_checkpoint.h"

namespace lexiscope::test {
namespace {

std::string wordsOn(const std::string& topic, size_t count, Random& random) {
    Strings words(count);
    for (std::string& word : words) word = topic + std::to_string(random.below(10));
    return join(words, " ");
}

/// A made-up task of one kind.
std::string madeUp(const std::string& kind) {
    if (kind == "one text") return labelledTopics(400);
    Random random(3);
    std::string text = kind == "choices" ? "text\tchoice1\tchoice2\tchoice3\tlabel\n"
                       : kind == "spans" ? "question\tcontext\tanswer\n"
                       : kind == "tags"  ? ""
                                         : "text1\ttext2\tlabel\n";
    for (int row = 0; row < 400; ++row) {
        Strings topics{"fruit", "metal", "river"};
        random.shuffle(topics);
        Strings said;
        for (const std::string& topic : topics) said.push_back(wordsOn(topic, 2 + random.below(2), random));
        const size_t metal = std::ranges::find(topics, "metal") - topics.begin();
        if (kind == "ordered") text += fmt::format("{}\t{}\t{}\n", said[0], said[1], topics[1]);
        if (kind == "similarity")
            text += fmt::format("{}\t{}\t{:.2f}\n", said[0], said[1], (metal < 2 ? 4 : 1) + random.uniform() / 4);
        if (kind == "choices")
            text += fmt::format("{}\t{}\t{}\n", wordsOn("tool", 3, random), join(said, "\t"), metal + 1);
        for (size_t i = 0; kind == "tags" && i < 30; ++i) {
            const std::string& topic = topics[random.below(3)];
            text += fmt::format("{} {}\n{}", wordsOn(topic, 1, random), i == 3 ? "_" : topic, i == 29 ? "\n" : "");
        }
        if (kind != "spans") continue;
        const std::string answer = wordsOn("metal", 1, random) + ' ' + wordsOn("river", 1, random);
        text += fmt::format("tool1\t{} {} {}\t{}\n", wordsOn("fruit", 1 + random.below(30), random), answer,
                            wordsOn("fruit", 3, random), answer);
    }
    return text;
}

double validationScore(Lab& lab, const Run& run) {
    const Curves curves = loadMetrics(lab.workspace, run.id);
    return bestPoint("valid/accuracy", curves.at("valid/" + mainMetric(curves))).value;
}

TypedLabels answerOf(Lab& lab, const Run& run, const Words& texts) {
    return {*loadAs<Labeller>(lab.workspace, run), texts};
}

Strings layoutOf(Lab& lab, const RunRequest& request) {
    Strings lines;
    for (const Encoding& encoding : planRun(lab.workspace.folder(), request).estimate.layout)
        lines.push_back(join(encoding.each(&Encoding::Token::name), " "));
    return lines;
}

}  // namespace

class TuningTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void eachLayoutAndHeadLearnsItsTask() {
        TuningLab lab;
        for (const std::string base : {"gpt", "bert", "awd-lstm"}) {
            for (const std::string kind : {"one text", "ordered", "similarity", "choices", "tags", "spans"}) {
                const RunRequest request = lab.on(base, madeUp(kind), {{"lr", 0.005}, {"steps", 400}, {"dropout", 0}});
                if ((base != "bert" && (kind == "tags" || kind == "spans")) ||
                    (base == "awd-lstm" && kind == "choices")) {
                    CHECK_REFUSED(lab.train(request), "BERT");
                    continue;
                }
                const Run run = lab.train(request);
                QVERIFY2(run.status == Status::Finished && validationScore(lab, run) > 0.93,
                         fmt::format("{} on {}: {} {}", base, kind, validationScore(lab, run), run.message).c_str());
                if (kind == "choices")
                    CHECK_EQUAL(answerOf(lab, run,
                                         {"tool1", "fruit1 fruit2", "river1 river2", "fruit3 fruit4", "metal1 metal2"})
                                    .answers[0]
                                    .label,
                                "metal1 metal2");
                if (kind == "similarity" && base == "gpt")
                    CHECK_EQUAL(answerOf(lab, run, {"metal1 metal3", "fruit1"}).json(),
                                answerOf(lab, run, {"fruit1", "metal1 metal3"}).json());
                if (kind != "spans") continue;
                Random random(1);
                const Json span =
                    answerOf(lab, run, {"tool1", "é " + wordsOn("fruit", 60, random) + " Metal1 river2 fruit3"})
                        .json()["results"][0];
                QVERIFY(span["label"] == "Metal1 river2" && span["start"] == 422 && span["end"] == 435);
            }
        }
    }

    void thePapersLayoutsAndSchedulesAreShownBeforeStarting() {
        TuningLab lab;
        const std::string pair = "text1\ttext2\tlabel\ntool1\tmetal2\ta\nfruit1\tfruit2\tb\n";
        CHECK_EQUAL(layoutOf(lab, lab.on("bert", pair)), Strings{"[CLS] tool1 [SEP] metal2 [SEP]"});
        CHECK_EQUAL(layoutOf(lab, lab.on("gpt", pair, {{"pairs", "symmetric"}})),
                    Strings{"<start> tool1 <$> metal2 <extract>", "<start> metal2 <$> tool1 <extract>"});
        CHECK_EQUAL(layoutOf(lab, lab.on("awd-lstm", "text\tlabel\nnew new rare\ta\ntool1\tb\n")),
                    Strings{"</s> new new <unk> </s>"});

        const auto ratesAt = [&](Json settings, size_t point) {
            settings.update({{"lr", 1}, {"steps", 1000000}});
            std::vector<double> rates;
            for (const Estimate::Rates& part :
                 planRun(lab.workspace.folder(), lab.on("awd-lstm", pair, settings)).estimate.rates)
                rates.push_back(std::round(1000 * part.values[point]) / 1000);
            return rates;
        };
        CHECK_EQUAL(ratesAt({{"lm-tuning", 0}}, 10), std::vector{0.0, 0.0, 0.0, 0.5});
        CHECK_EQUAL(ratesAt({{"lm-tuning", 0}}, 110), std::vector{0.028, 0.074, 0.192, 0.5});
        CHECK_EQUAL(ratesAt({{"slanted", false}}, 10), std::vector{0.4, 0.154, 0.4, 0.0});
        CHECK_EQUAL(
            ratesAt(
                {{"lm-tuning", 0}, {"slanted", false}, {"discriminative", false}, {"unfreezing", false}, {"freeze", 1}},
                1),
            std::vector{0.0, 0.0, 1.0, 1.0});
    }

    void frozenLayersStayBitForBit() {
        TuningLab lab;
        for (const char* base : {"gpt", "bert", "awd-lstm"}) {
            const Tensors before = readSafetensors(lab.workspace.file(lab.base(base).weights));
            for (const int freeze : {0, 1, -1}) {
                const Run run = lab.train(
                    lab.on(base, labelledTopics(200), {{"freeze", freeze}, {"steps", 30}, {"validations", 1}}));
                size_t compared = 0;
                for (const auto& [name, tensor] : readSafetensors(lab.workspace.file(run.weights))) {
                    if (tensor.dtype != "F32" || !before.contains(name)) continue;
                    const bool upper =
                        name.starts_with("h.1.") || name.starts_with("layers.1.") || name.starts_with("ln_f");
                    QVERIFY2((tensor.bytes == before.at(name).bytes) == (freeze < 0 || (freeze == 1 && !upper)),
                             name.c_str());
                    ++compared;
                }
                QVERIFY(compared > 7);
            }
        }
    }

    void exportsComeBackWithTheSameAnswersAndOutliveTheirBase() {
        TuningLab lab;
        for (const std::string architecture : {"gpt2", "bert", "distilbert", "roberta"}) {
            const Run base =
                importRun(lab.workspace, TinyCheckpoint(architecture).write(lab.scratch / architecture), architecture);
            std::vector<std::pair<Run, Words>> tuned;
            for (const auto& [kind, texts] :
                 std::initializer_list<std::pair<std::string, Words>>{{"one text", {"go go"}},
                                                                      {"similarity", {"go", "# go"}},
                                                                      {"choices", {"go", "#", "go go"}},
                                                                      {"tags", {"go # go"}},
                                                                      {"spans", {"go", "go # go"}}}) {
                if (architecture == "gpt2" && (kind == "tags" || kind == "spans")) continue;
                RunRequest request = lab.on(architecture, madeUp(kind),
                                            {{"steps", 2}, {"validations", 1}, {"holdout", 0}, {"batch", 2}});
                request.model = "finetune";
                tuned.emplace_back(lab.train(request), texts);
            }
            deleteRun(lab.workspace, base.id);
            for (const auto& [run, texts] : tuned) {
                const Path folder = lab.scratch / run.id;
                exportModel(lab.workspace, run, "huggingface", folder);
                const Run back = importRun(lab.workspace, folder);
                CHECK_EQUAL(back.model, "imported-labeller");
                CHECK_EQUAL(answerOf(lab, back, texts).table().toText(), answerOf(lab, run, texts).table().toText());
            }
        }
    }

    void labelsMatchAnImportedModelsInAnyCase() {
        TuningLab lab;
        const Run run = lab.train(lab.on("bert", labelledTopics(300), {{"lr", 0.005}, {"steps", 150}}));
        exportModel(lab.workspace, run, "huggingface", lab.scratch / "out");
        const Run back = importRun(lab.workspace, lab.scratch / "out");
        const auto model = loadAs<Labeller>(lab.workspace, back);
        const std::string named = labelledTopics(40, 2);
        const QString shouted = qString(named).replace("\tmetal", "\tMETAL");
        Warnings warnings;
        const auto scoreOn = [&](const std::string& text) {
            return evaluateOnTask(lab.workspace, back, model, {lab.scratch.write("task.tsv", text).string()}, warnings)
                .value();
        };
        QVERIFY(scoreOn(named) > 0.6);
        CHECK_EQUAL(scoreOn(shouted.toStdString()), scoreOn(named));
        CHECK_EQUAL(warnings, Strings{});
    }

    void cutTextsRepeatsAndTooLittleMemoryAreReported() {
        TuningLab lab;
        Random random(1);
        RunRequest request = lab.on("bert", labelledTopics(200) + wordsOn("tool", 40, random) + "\ttool\ntool1\t\n",
                                    {{"holdout", 0}, {"steps", 2}});
        request.sources["test"] =
            lab.scratch.write("test.tsv", labelledTopics(3) + wordsOn("tool", 50, random) + "\ttool\n").string();
        const Run run = lab.train(request);
        CHECK_MENTIONS(join(run.warnings, " "), "1 of the 201 examples to train on is too long, and cut to 24",
                       "without a text or a label", "Training has 3 of the 4 examples in test.tsv too");
        Warnings warnings;
        CHECK_EQUAL(evaluateOnTask(lab.workspace, run, loadAs<Labeller>(lab.workspace, run), {request.sources["test"]},
                                   warnings)
                        .cut,
                    1);
        CHECK_MENTIONS(join(warnings, " "), "Training has 3", "1 example was too long");

        request.settings["batch"] = 200000;
        request.memoryLimit = 200'000'000;
        const QString refusal = qString(refusalOf([&] { lab.train(request); }));
        request.settings["batch"] = refusal.section("--batch ", 1).section('.', 0, 0).toInt();
        QVERIFY2(request.settings["batch"] > 10, qPrintable(refusal));
        QVERIFY(planRun(lab.workspace.folder(), request).estimate.memoryBytes <= 200'000'000);
    }

    void mistakesAndBulkLabelsAgreeWithSingleAnswers() {
        TuningLab lab;
        const Run run = lab.train(lab.on("awd-lstm", labelledTopics(300), {{"steps", 200}}));
        const auto model = loadAs<Labeller>(lab.workspace, run);
        const std::string metals = "metal1 metal2 metal3 metal4";
        const Diagnosis diagnosis(
            std::make_shared<Dataset>(datasetOf(
                "a.tsv", "text\tlabel\ntool1 tool2 tool3 tool4\ttool\n" + metals + "\ttool\n" + metals + "\tmetal\n")),
            *model, {});
        CHECK_EQUAL(diagnosis.confusionTable().toCsv(),
                    Table{{"True / predicted", "tool", "metal"}, {{"tool", "1", "1"}, {"metal", "0", "1"}}}.toCsv());
        const Json tool = diagnosis.classTable().toJson()[0];
        QVERIFY(tool["precision"] == 1 && tool["recall"] == 0.5 && tool["count"] == 2);
        const Json worst = diagnosis.exampleTable({}, 9).toJson();
        QVERIFY(worst.size() == 1 && worst[0]["text"] == metals && worst[0]["guessed"] == "metal");
        const double chance = TypedLabels(*model, {metals}).answers[0].probability;
        CHECK_NEAR(worst[0]["probability"].get<double>(), chance, 1e-3);

        for (const auto& [name, text] : {std::pair{"a.txt", "=tool1, tool2\n\n" + metals},
                                         {"a.csv", "id,text\n1,\"=tool1, tool2\"\n2,\n3," + metals}}) {
            const BulkLabels bulk(run, *model, readCorpus(lab.scratch.write(name, text)), Json::object(), {});
            const Json rows = bulk.table.toJson();
            QVERIFY(rows.size() == 3 && rows[1]["predicted"].get<std::string>().empty() &&
                    rows[2]["predicted"] == "metal");
            CHECK_NEAR(rows[2]["probability"].get<double>(), chance, 1e-3);
            CHECK_MENTIONS(bulk.table.toCsv() + bulk.warnings.at(0), "'=tool1, tool2", "1 row without a text");
        }
    }

    void aStudyComparesThreeWaysBesideItsBaselinesAndForgettingStartsFromTheBase() {
        TuningLab lab;
        const Run run = lab.train(lab.on("awd-lstm", labelledTopics(300), {{"steps", 100}}));
        std::vector<RunRequest> requests = pretrainingStudy(lab.workspace, run, "20, 100000", 2);
        QCOMPARE(requests.size(), 12U);
        for (RunRequest& request : requests) request.settings["steps"] = 40;
        requests.push_back(oppositeMethods(run));
        for (const Run& added : addRuns(lab.workspace, requests, Status::Stopped)) resumeRun(lab.workspace, added.id);
        const TuningReport report(lab.workspace, run, listRuns(lab.workspace));
        QVERIFY(report.rows.size() == 2 && report.rows.begin()->first == 20);
        const TuningReport::Row& all = report.rows.rbegin()->second;
        CHECK_EQUAL(all.seeds, std::vector{2, 2, 2});
        QVERIFY(all.tfIdf == 1 && all.majority < 0.5 && all.scores[1].least > 0.9);
        CHECK_EQUAL(report.chain.at(0), "awd-lstm (awd-lstm on topics.txt)");
        QVERIFY(report.forgetting.size() == 2 && report.forgetting[1].methods == "no method");
        const double before = loadMetrics(lab.workspace, lab.base("awd-lstm").id).at("valid/perplexity").back().value;
        CHECK_NEAR(report.forgetting[0].perplexity.front().value, before, 0.05 * before);
        QVERIFY(report.forgetting[1].perplexity.back().value > report.forgetting[0].perplexity.back().value);
        CHECK_REFUSED(pretrainingStudy(lab.workspace, run, "ten", 2), "“ten”");
    }
};

LEXISCOPE_SUITE(TuningTest)

}  // namespace lexiscope::test

#include "tuning_test.moc"
