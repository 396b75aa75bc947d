#include <QImage>

#include "tests/support/program.h"
#include "tests/support/tasks.h"
#include "tests/support/tiny_elmo.h"

namespace lexiscope::test {
namespace {

Output cli(const Lab& lab, const Strings& arguments) {
    return Program("lexiscope-cli", lab.workspace.folder(), arguments).wait();
}

Json cliJson(const Lab& lab, const Strings& arguments) {
    return askProgram(lab.workspace.folder(), arguments);
}

bool hasKeys(const Json& object, const Strings& keys) {
    return std::ranges::all_of(keys, [&](const std::string& key) { return object.contains(key); });
}

bool hasTrainedAWhile(Lab& lab) {
    const std::vector<Run> runs = listRuns(lab.workspace);
    return !runs.empty() && runs[0].status == Status::Running && runs[0].summary.epoch > 1;
}

}  // namespace

class ProgramsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void transformerCommandsPrintTheirPromisedKeys() {
        Lab lab;
        lab.train(lab.request({{"steps", 5}, {"validations", 1}}, "bert"));
        Json maps = cliJson(lab, {"attention", "bert", "tool1 tool2", "metal1"});
        CHECK_EQUAL(maps["keys"], Strings{"[CLS]", "tool1", "tool2", "[SEP]", "metal1", "[SEP]"});
        QVERIFY(maps["queries"] == maps["keys"] && maps["weights"][1][3][5].size() == 6 && maps["next_sentence"] > 0);
        Json vectors = cliJson(lab, {"embed", "bert", "tool1"});
        QVERIFY(vectors["tokens"].size() == 3 && vectors["layers"][2][2].size() == 16);
        CHECK_EQUAL(cliJson(lab, {"tokenize", "bert", "[MASK]"})["ids"], std::vector{2, 4, 3});
        QVERIFY(hasKeys(cliJson(lab, {"predict", "bert", "tool1 [MASK]"})["results"][0], {"token", "probability"}));
        QVERIFY(hasKeys(cliJson(lab, {"score", "bert", "tool1 tool2"})["tokens"][1], {"token", "log10"}));
        Json score = cliJson(lab, {"eval", "bert", "--corpus", lab.corpus.string(), "--sample-words", "50"});
        QVERIFY(score["kind"] == "pseudo" && hasKeys(score, {"perplexity", "tokens", "oov"}));
        QCOMPARE(cli(lab, {"attention", "bert", "tool1", "--off", "1"}).status, 2);
        QCOMPARE(cli(lab, {"generate", "bert", "tool1", "--decoder", "greedy"}).status, 1);
        Json filled = cliJson(lab, {"generate", "bert", "tool1", "--decoder", "parallel", "--tokens", "3"});
        QVERIFY(filled["text"].is_string() && filled["passes"] == 1 && filled["tokens"].size() == 3);
    }

    void taskCommandsPrintTheirPromisedKeys() {
        const TaskLab lab;
        const Path tags = lab.scratch.write("tags.conll", "tool1 B-X\ntool2 O\n\nmetal1 O\ntool1 B-X\n");
        for (const char* model : {"probe", "taglm"}) {
            Json run =
                cliJson(lab, {"train", model, "--task", tags.string(), "--base", "elmo", "--test", tags.string()});
            QVERIFY(run["layer_weights"].size() == 3 && run["gamma"] > 0 && run["metrics"]["test/f1"]["last"] == 1);
            Json score = cliJson(lab, {"eval", model, "--task", tags.string()});
            QVERIFY(score["accuracy"] == 1 && score["examples"] == 2 && score["f1"] == 1);
            QVERIFY(hasKeys(cliJson(lab, {"label", model, "tool1"})["results"][0],
                            {"label", "probability", "start", "end"}));
        }
        Json both = cliJson(lab, {"eval", "elmo", "--corpus", lab.corpus.string()});
        QVERIFY(both["kind"] == "two-way" && both["tokens"] == 36000 && both["oov"] == 0);
        CHECK_NEAR(both["perplexity"].get<double>(),
                   std::sqrt(both["forward"].get<double>() * both["backward"].get<double>()), 1e-6);
        QCOMPARE(cliJson(lab, {"score", "elmo", "tool1 tool2"})["tokens"].size(), 3U);
        CHECK_EQUAL(cliJson(lab, {"tokenize", "elmo", "Tool1 ."})["tokens"], Strings{"Tool1", "."});
        CHECK_EQUAL(cliJson(lab, {"layers", "probe"})["tasks"].size(), 2);
        CHECK_EQUAL(cliJson(lab, {"compare", "probe", "taglm", "--metric", "test/f1"})["comparable"], true);

        cli(lab, {"import", TinyElmo().write(lab.scratch / "tiny").string()});
        Json none = cliJson(lab, {"eval", "tiny", "--corpus", lab.corpus.string()});
        QVERIFY(none["kind"] == "none" && none["perplexity"].is_null());

        const Path german = lab.scratch.write("a.de", "ja ja\nnein\n");
        const Path english = lab.scratch.write("a.en", "yes yes\nno\n");
        cli(lab, {"train", "translator", "--corpus", german.string(), "--target", english.string(), "--dim", "16",
                  "--epochs", "200", "--validations", "1"});
        Json translated =
            cliJson(lab, {"eval", "translator", "--corpus", german.string(), "--target", english.string()});
        QVERIFY(translated["accuracy"] == 1 && translated["examples"] == 2 && translated.contains("bleu"));
        CHECK_EQUAL(cli(lab, {"translate", "translator", "nein", "Ja ja"}).out, "no\nyes yes\n");
        QCOMPARE(cli(lab, {"train", "probe", "--base", "elmo"}).status, 2);
    }

    // Scripts depend on these spellings and keys.
    void commandsPrintTheirPromisedKeys() {
        const Lab lab;
        CHECK_EQUAL(cliJson(lab, {"models"})[0]["capabilities"][0], "WordVectors");
        Json run = cliJson(lab, {"train", "cbow", "--corpus", lab.corpus.string(), "--name", "first", "--seed", "3",
                                 "--threads", "1", "--dim", "16", "--sample", "0", "--no-fold-case"});
        QVERIFY(hasKeys(run, {"id", "name", "model", "status", "settings", "vocabulary", "dimension", "seconds",
                              "tokens_per_second", "metrics", "warnings"}));
        QVERIFY(run["status"] == "finished" && run["vocabulary"] == 40 && run["settings"]["seed"] == 3 &&
                run["settings"]["fold-case"] == false);
        QVERIFY(hasKeys(run["metrics"]["train/loss"], {"best", "best_step", "last"}));
        CHECK_EQUAL(cliJson(lab, {"show", "first"}), run);
        Json listed = run;
        listed.update({{"pinned", false}, {"hidden", false}});
        CHECK_EQUAL(cliJson(lab, {"runs"}), Json::array({listed}));

        Json near = cliJson(lab, {"neighbors", "first", "fruit1", "-k", "3"})["results"];
        QVERIFY(near.size() == 3 && hasKeys(near[0], {"word", "score"}));
        Json analogy = cliJson(lab, {"analogy", "first", "fruit1 - fruit2 + metal1", "--expect", "tool1"});
        QVERIFY(analogy["results"][0]["word"].get<std::string>().starts_with("metal") &&
                analogy["expected"]["rank"] > 9);
        QVERIFY(hasKeys(
            cliJson(lab, {"eval", "first", "--analogies",
                          lab.scratch.write("a", "fruit1 fruit2 tool1 tool2\n").string(), "--restrict-vocab", "50"}),
            {"accuracy", "correct", "answered", "skipped", "sections"}));
        Json similarity = cliJson(lab, {"eval", "first", "--similarity",
                                        lab.scratch.write("s", "fruit1 fruit2 9\nfruit1 tool1 1\nx y 3\n").string()});
        QVERIFY(similarity["spearman"] == 1 && similarity["pearson"] > 0.999 && similarity["pairs"] == 2 &&
                similarity["skipped"] == 1);
        QCOMPARE(cliJson(lab, {"show", "first"})["results"].size(), 2U);

        Json counts = cliJson(lab, {"corpus", lab.corpus.string(), "--tokenizer", "whitespace"});
        QVERIFY(counts["tokens"] == 32000 && counts["types"] == 40);
        Json tokens = cliJson(lab, {"tokenize", "first", "tool1, zebra"});
        QVERIFY(tokens["tokens"] == Json({"tool1", "zebra"}) && tokens["ids"][0].is_number() &&
                tokens["ids"][1].is_null());
        QCOMPARE(cliJson(lab, {"map", "first", "tool1"})["points"].size(), 40U);

        const std::string exported = (lab.scratch / "out.bin").string();
        CHECK_EQUAL(cliJson(lab, {"export", "first", "--format", "word2vec-binary", "--out", exported})["path"],
                    exported);
        CHECK_EQUAL(cliJson(lab, {"import", exported, "--name", "again"})["dimension"], 16);
        CHECK_EQUAL(cliJson(lab, {"neighbors", "again", "fruit1"})["results"][0]["score"], near[0]["score"]);
    }

    void languageCommandsPrintTheirPromisedKeys() {
        const Lab lab;
        Json runs = cliJson(lab, {"sweep", "ngram", "--corpus", lab.corpus.string(), "--vary", "order=2,3", "--vary",
                                  "smoothing=mle,kneser-ney", "--name", "n"});
        QVERIFY(runs.size() == 4 && runs[3]["status"] == "finished" &&
                runs[3]["metrics"]["valid/perplexity"]["best"] < 20);
        const std::string mle = runs[0]["id"];
        const std::string smooth = runs[3]["id"];
        Json score = cliJson(lab, {"score", smooth, "tool1 tool2"});
        QVERIFY(hasKeys(score, {"log10", "perplexity"}) && score["tokens"].size() == 3 &&
                hasKeys(score["tokens"][0], {"token", "log10"}));
        QVERIFY(cliJson(lab, {"score", mle, "tool1 fruit2"}).at("perplexity").is_null());
        QVERIFY(hasKeys(cliJson(lab, {"predict", smooth, "", "-k", "2"})["results"].at(1), {"token", "probability"}));
        CHECK_EQUAL(cliJson(lab, {"generate", smooth, "tool1", "--tokens", "5", "--decoder", "greedy"})["passes"], 5);
        Json corpus = cliJson(lab, {"eval", smooth, "--corpus", lab.scratch.write("t", "tool1 zebra\n").string()});
        QVERIFY(corpus["kind"] == "causal" && corpus["tokens"] == 3 && corpus["oov"] == 1 && corpus["perplexity"] > 1);
        CHECK_EQUAL(cliJson(lab, {"tokenize", smooth, "tool1 zebra"})["tokens"],
                    Strings{"<s>", "tool1", "<unk>", "</s>"});
        CHECK_EQUAL(cliJson(lab, {"rescore", smooth, "tool1 fruit1", "tool1 tool2 (-0.1)"})["results"][0]["text"],
                    "tool1 tool2");
        QCOMPARE(cliJson(lab, {"compare", mle, smooth})["rows"].size(), 2U);
        QCOMPARE(cli(lab, {"neighbors", smooth, "tool1"}).status, 1);
    }

    void runsAreQueuedEditedAndDeleted() {
        Lab lab;
        lab.train(lab.request());
        CHECK_EQUAL(cliJson(lab, {"duplicate", "skipgram", "--dim", "8", "--name", "copy", "--queue"})["status"],
                    "queued");
        Json done = cliJson(lab, {"queue"});
        QVERIFY(done.size() == 1 && done[0]["status"] == "finished" && done[0]["dimension"] == 8 &&
                done[0]["settings"]["epochs"] == 3);
        CHECK_EQUAL(cliJson(lab, {"rename", "copy", "<b>é</b>"})["name"], "<b>é</b>");
        CHECK_EQUAL(cliJson(lab, {"note", "<b>", "it's fine"})["note"], "it's fine");
        QCOMPARE(cli(lab, {"delete", "<b>"}).status, 1);
        QCOMPARE(listRuns(lab.workspace).size(), 2U);
        QCOMPARE(cli(lab, {"delete", "<b>", "--yes"}).status, 0);
        QCOMPARE(listRuns(lab.workspace).size(), 1U);
    }

    void exitStatusTellsRefusalFromMisuse() {
        const Lab lab;
        const std::vector<std::pair<Strings, int>> cases{
            {{"--help"}, 0},
            {{"train", "skipgram", "--help"}, 0},
            {{}, 2},
            {{"frobnicate"}, 2},
            {{"train"}, 2},
            {{"train", "nothing", "--corpus", lab.corpus.string()}, 2},
            {{"train", "cbow"}, 2},
            {{"train", "cbow", "--corpus", lab.corpus.string(), "--dim", "0"}, 2},
            {{"train", "cbow", "--corpus", (lab.scratch / "absent").string()}, 1},
            {{"show", "absent", "--json"}, 1}};
        for (const auto& [arguments, status] : cases) {
            const Output output = cli(lab, arguments);
            QVERIFY2(output.status == status, join(arguments, " ").c_str());
            QVERIFY(status == 0 || (output.out.empty() && !output.err.empty()));
        }
        const Output diverged =
            cli(lab, {"train", "cbow", "--corpus", lab.corpus.string(), "--lr", "99", "--sample", "0", "--json"});
        QVERIFY(diverged.status == 1 && diverged.json()["status"] == "failed");
    }

    void ctrlCAndStopEndAtASnapshot() {
        Lab lab;
        Program first("lexiscope-cli", lab.workspace.folder(),
                      {"train", "cbow", "--corpus", lab.corpus.string(), "--epochs", "100000", "--json"});
        QTRY_VERIFY_WITH_TIMEOUT(hasTrainedAWhile(lab), 60000);
        interruptProcess(first.processId());
        const Output output = first.wait();
        QVERIFY(output.status == 130 && output.json()["status"] == "stopped" &&
                output.json()["snapshots"].back()["epoch"] > 1);

        Program second("lexiscope-cli", lab.workspace.folder(), {"resume", "cbow"});
        QTRY_VERIFY_WITH_TIMEOUT(hasTrainedAWhile(lab), 60000);
        CHECK_EQUAL(cliJson(lab, {"stop", "cbow"})["status"], "stopped");
        QCOMPARE(second.wait().status, 130);
    }

    void theWindowTakesScreenshotsOfViews() {
        Lab lab;
        lab.train(lab.request());
        const auto shoot = [&](Strings arguments) {
            arguments.insert(arguments.end(),
                             {"--size", "1280x720", "--screenshot", (lab.scratch / "shot.png").string()});
            const int status = Program("lexiscope", lab.workspace.folder(), arguments).wait().status;
            return std::pair(status, QImage((lab.scratch / "shot.png").string().c_str()));
        };
        const auto [status, byFlags] = shoot({"--page", "words", "--run", "skip", "--text", "tool3"});
        QCOMPARE(status, 0);
        QCOMPARE(byFlags.size(), QSize(1280, 720));
        // Below the query box, where the cursor blinks.
        const QRect answers(240, 200, 1040, 520);
        QVERIFY(shoot({"--view",
                       lab.scratch.write("view.json", R"({"page": "words", "runs": ["skipgram"], "text": "tool3"})")
                           .string()})
                    .second.copy(answers) == byFlags.copy(answers));
        QVERIFY(shoot({"--text", "river3"}).second.copy(answers) != byFlags.copy(answers));
        QCOMPARE(shoot({"--page", "nowhere"}).first, 2);
        QCOMPARE(shoot({"--run", "absent"}).first, 1);
    }
};

LEXISCOPE_SUITE(ProgramsTest)

}  // namespace lexiscope::test

#include "programs_test.moc"
