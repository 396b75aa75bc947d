#include <QRegularExpression>

#include "tests/support/program.h"
#include "tests/support/tasks.h"

namespace lexiscope::test {
namespace {

/// What may follow some words of a command, with a space before and after each.
std::string nextWords(const std::string& words, const std::string& start = {}) {
    const Scratch scratch;
    Strings arguments{"complete", "--start", start, "--"};
    for (const std::string_view word : splitFields(words)) arguments.emplace_back(word);
    return ' ' + join(askProgram(scratch / "none", arguments), " ") + ' ';
}

Strings spaced(std::string_view words) {
    Strings parts;
    for (const std::string_view word : splitFields(words)) parts.push_back(fmt::format(" {} ", word));
    return parts;
}

/// The indented lines of a page that begin with one of the programs.
Strings commandsIn(const Path& page) {
    static const QRegularExpression command(R"(^    (lexiscope(?:-cli)? (?:.*\\\n)*.*))",
                                            QRegularExpression::MultilineOption);
    Strings commands;
    for (const QRegularExpressionMatch& match : command.globalMatch(qString(contentsOf(page))))
        commands.push_back(match.captured(1).toStdString());
    return commands;
}

}  // namespace

/// What scripts, the manual and packages rely on. programs_test holds the keys of the answers.
class SurfaceTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void promisedCommandsModelsAndChoicesStay() {
        const char* models =
            "skipgram cbow fasttext glove one-hot tfidf ppmi lsa collobert-weston multi-sense charagram ngram nnlm "
            "hlbl "
            "rnn lstm awd-lstm conv-lm gpt latent-gpt bert elmo translator probe taglm ulmfit finetune";
        for (const auto& [before, words] : std::vector<std::pair<const char*, const char*>>{
                 {"",
                  "models train sweep import show resume runs export neighbors analogy eval score predict generate "
                  "tokenize attention label embed corpus lesson trace attribute patch heads saliency surprisal weat"},
                 {"train", models},
                 {"sweep", models},
                 {"lesson", "list run"},
                 {"export --format", "word2vec-text word2vec-binary glove projector arpa huggingface bundle"},
                 {"generate --decoder", "sample greedy parallel mask-predict blockwise"},
                 {"train gpt --tokenizer", "words whitespace chars bpe wordpiece"},
                 {"train tfidf --documents", "file paragraph line"},
                 {"train lstm --softmax", "full adaptive sampled"},
                 {"train lstm --optimizer", "sgd adamw"},
                 {"train ngram --smoothing", "mle add-one add-alpha stupid-backoff interpolation kneser-ney"}})
            QCOMPARE(whatIsMissing(nextWords(before), spaced(words)), QString());
    }

    void promisedFlagsStay() {
        for (const auto& [command, flags] : std::vector<std::pair<const char*, const char*>>{
                 {"train gpt",
                  "--corpus --valid --test --name --seed --threads --tokenizer --holdout --encoding --dim --layers "
                  "--heads --context --batch --epochs --steps --max-seconds --lr --dropout --workspace --json"},
                 {"train lstm", "--hidden --min-count"},
                 {"train skipgram", "--window --negative --sample --min-count --dim --epochs --lr"},
                 {"train ngram", "--order --smoothing"},
                 {"train taglm", "--task --base --vectors --valid --test"},
                 {"train translator", "--corpus --target"},
                 {"sweep gpt", "--vary --corpus --valid --test --name --seed"},
                 {"import", "--name"},
                 {"export", "--format --out"},
                 {"neighbors", "-k"},
                 {"analogy", "-k"},
                 {"predict", "-k"},
                 {"eval", "--analogies --restrict-vocab --similarity --corpus --context --task"},
                 {"generate", "--tokens --decoder --draft"},
                 {"corpus", "--tokenizer"},
                 {"lesson run", "--out"}})
            QCOMPARE(whatIsMissing(nextWords(command, "-"), spaced(flags)), QString());
        const Scratch scratch;
        CHECK_MENTIONS(Program("lexiscope", scratch / "none", {"--help"}).wait().out, "--workspace", "--page", "--run",
                       "--text", "--view", "--screenshot", "--size");
        CHECK_MENTIONS(Program("lexiscope", scratch / "workspace", {"--page", "none"}).wait().err,
                       "home, data, train, words, compare, predict, attention, inside, layers, tasks, lessons");
    }

    void theRemainingKeysStay() {
        TuningLab lab;
        lab.base("gpt");
        const Path folder = lab.workspace.folder();
        CHECK_EQUAL(askProgram(folder, {"models"}).at(0).at("name"), "skipgram");
        std::string rows = "sentence1\tsentence2\tscore\n";
        for (int row = 0; row < 12; ++row) rows += fmt::format("tool{0}\tmetal{0}\t{0}.5\n", row);
        const Path pairs = lab.scratch.write("pairs.tsv", rows);
        askProgram(folder,
                   {"train", "finetune", "--base", "gpt", "--task", pairs.string(), "--epochs", "1", "--queue"});
        CHECK_EQUAL(askProgram(folder, {"resume", "finetune"}).at("status"), "finished");
        QVERIFY(askProgram(folder, {"eval", "finetune", "--task", pairs.string()}).at("pearson").is_number());
        CHECK_EQUAL(askProgram(folder, {"export", "gpt", "--format", "bundle", "--out", (lab.scratch / "b").string()})
                        .at("path"),
                    lab.scratch / "b");
        CHECK_EQUAL(askProgram(lab.scratch / "other", {"import", (lab.scratch / "b").string()}).at("model"), "gpt");
        CHECK_EQUAL(askProgram(folder, {"complete", "--start", "fi", "--", "show"}), Strings{"finetune"});
    }

    void theToursCommandsRun() {
        const QByteArray noStarters = qgetenv("LEXISCOPE_STARTERS");
        qunsetenv("LEXISCOPE_STARTERS");
        const auto restore = qScopeGuard([&] { qputenv("LEXISCOPE_STARTERS", noStarters); });
        const Scratch scratch;
        const Strings commands = commandsIn(Path(SOURCE_FOLDER) / "docs/tour.md");
        QVERIFY(commands.size() > 10);
        for (const std::string& command : commandsIn(Path(SOURCE_FOLDER) / "README.md"))
            QVERIFY2(std::ranges::count(commands, command) > 0, command.c_str());
        const Output output = runScript(scratch / "", join(commands, "\n"));
        QVERIFY2(output.status == 0, output.err.c_str());
        CHECK_MENTIONS(output.out, "tokyo", "queen", "Holds", "All is whole");
    }

    // Most of the others need downloads or minutes.
    void everyCommandOfTheManualHasItsFlags() {
        static const QRegularExpression flag(R"((?<= )--(no-)?([a-z-]+))");
        size_t checked = 0;
        for (const auto& entry : std::filesystem::directory_iterator(Path(SOURCE_FOLDER) / "docs")) {
            for (const std::string& command :
                 entry.path().extension() == ".md" ? commandsIn(entry.path()) : Strings()) {
                const QStringList words = qString(command).replace("MODEL", "gpt").split(' ');
                if (words[0] != "lexiscope-cli" || words[1] == "COMMAND") continue;
                CHECK_MENTIONS(nextWords("", words[1].toStdString()), fmt::format(" {} ", words[1].toStdString()));
                const std::string known = nextWords(words.mid(1, 2).join(' ').toStdString() + " --json", "-");
                for (const QRegularExpressionMatch& match : flag.globalMatch(qString(command)))
                    QVERIFY2(known.find(" --" + match.captured(2).toStdString() + ' ') != std::string::npos,
                             command.c_str());
                ++checked;
            }
        }
        QVERIFY(checked > 40);
    }
};

LEXISCOPE_SUITE(SurfaceTest)

}  // namespace lexiscope::test

#include "surface_test.moc"
