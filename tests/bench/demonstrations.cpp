// Gives five classroom demonstrations with real mouse and key events, saves every screen, and reports the window's
// longest stall. docs/benchmarks.md says how to start it.

#include <QApplication>

#include <iostream>
#include <thread>

#include "tests/bench/lecturer.h"
#include "views/theme/theme.h"

namespace lexiscope::test {
namespace {

void embeddings(Lecturer& lecturer) {
    lecturer.click("Data page");
    lecturer.paste(
        "The cat drinks milk\nThe dog drinks water\nThe cat chases the dog\nA king rules the land\nA queen rules the "
        "land");
    lecturer.click("Whiteboard: co-occurrences");
    lecturer.look("counts");
    lecturer.click("PPMI");
    lecturer.drag("Window", 0.12, 0.01);
    lecturer.look("ppmi", {"Window ±1"});
    lecturer.click("SVD");
    lecturer.look("svd");
    lecturer.type("Name of the text", "five sentences");
    lecturer.click("Train on this");
    lecturer.click("Model");
    lecturer.look("models");
    lecturer.press("Escape");
    lecturer.choose("Model", "Skip-gram");
    lecturer.click("Train");
    lecturer.waitForTheQueue();
    lecturer.click("Open");
    lecturer.click("Inside");
    lecturer.type("Words to look inside", "the cat drinks milk");
    lecturer.click("Next context word");
    lecturer.look("update", {"the centre word “drinks” predicts the context word “cat”"});

    lecturer.click("Train page");
    lecturer.choose("Corpus", "Dictionary");
    lecturer.click("Train");
    lecturer.click("Watched words");
    lecturer.type("Words to watch", "king, river");
    lecturer.waitUntil([](const Session& session) { return session.runs().front().summary.epoch > 3; });
    lecturer.look("watching");
    lecturer.waitForTheQueue();
    lecturer.click("Open");
    lecturer.type("Query", "king - man + woman");
    lecturer.look("analogy", {"queen"});
    lecturer.type("Query", "goverment");
    lecturer.look("misspelt", {"Did you mean"});
    lecturer.press("Escape");
    lecturer.click("government");
    lecturer.click("t-SNE");
    lecturer.look("t-sne", {"perplexity 30"});
    lecturer.type("Search the runs", "starter:vectors\n");
    lecturer.click("Clear");
    lecturer.click("Word list");
    lecturer.type("Words of the list", "nurse, engineer, teacher, soldier, judge, dancer, cook, doctor");
    lecturer.click("Axes");
    lecturer.type("Horizontal axis", "she - he");
    lecturer.click("Map of the list", {0.02, 0.98}, 2);
    lecturer.look("professions", {"Back to the page"});
    lecturer.exportFigure("Map of the list", "professions.png");
}

void smoothing(Lecturer& lecturer) {
    lecturer.click("Data page");
    lecturer.paste("I am Sam\nSam I am\nI am Sam\nI do not like green eggs and Sam");
    lecturer.clickCell("Probabilities", "am", "sam");
    lecturer.look("counted", {"2 / 3 = 0.667"});
    lecturer.choose("Smoothing", "Add-one");
    lecturer.look("add-one", {"(2 + 1) / (3 + 11) = 0.214"});
    lecturer.type("Sentence", "I like Sam");
    lecturer.look("unseen", {"P(sam | like)"});
    lecturer.choose("Smoothing", "Add-α");
    lecturer.drag("Alpha", 0.74, 0.5);
    lecturer.look("alpha");
    lecturer.choose("Smoothing", "Kneser-Ney");
    lecturer.press("F5");
    lecturer.choose("Card", "Probabilities");
    lecturer.choose("Second card", "With: P(");
    lecturer.look("kneser-ney", {"Kneser-Ney · h is"});
    lecturer.press("Escape");

    lecturer.click("Train page");
    lecturer.click("A language model");
    lecturer.type("Sweep", "order=1,2,3,4,5");
    lecturer.click("Train 5 runs");
    lecturer.choose("Model", "LSTM");
    lecturer.click("Train");
    lecturer.look("queue");
    lecturer.waitForTheQueue();
    lecturer.clickRow("Runs", "ngram order=1");
    lecturer.click("Compare the sweep");
    lecturer.type("Search the runs", "lstm\n");
    lecturer.look("sweep", {"a run outside the sweep"});
    lecturer.press("F5");
    lecturer.click("Runs");
    lecturer.look("presenting");
    lecturer.exportFigure("Validation perplexity", "orders.png");
    lecturer.press("Escape");
}

void context(Lecturer& lecturer) {
    lecturer.click("Layers page");
    lecturer.look("layer-weights", {"Learned layer weights"});
    lecturer.click("Three ways");
    lecturer.type("Add a sentence", "I paid the cheque into my bank\n");
    lecturer.type("Add a sentence", "The boat drifted to the bank\n");
    lecturer.drag("Layer", 0.97, 0.01);
    lecturer.look("lowest-layer");
    lecturer.drag("Layer", 0.03, 0.99);
    lecturer.look("three-ways", {"One word, three ways"});

    lecturer.click("Attention page");
    lecturer.type("Search the runs", "starter:bert\n");
    lecturer.click("Clear");
    lecturer.click("All heads", {0.4, 0.35});
    lecturer.clickCell("Heat map", "it", "army");
    lecturer.look("heads");
    lecturer.click("Weight");
    lecturer.look("query-and-key", {"The weight from “it” to “army”"});
    lecturer.click("Output");
    lecturer.look("values", {"The output at “it”"});
    lecturer.click("Effect");
    lecturer.click("Token to predict", {0.3, 0.08});
    lecturer.click("Ablate *");
    lecturer.look("masked-word", {"masked", "1 head ablated"});
    lecturer.type("Search the runs", "starter:gpt\n");
    lecturer.look("beside-gpt", {"grey: masked", "Without head 2:2"});
    lecturer.press("F5");
    lecturer.look("presenting");
    lecturer.press("Escape");
    lecturer.exportFigure("starter:gpt · Layer 3, head 3", "attention.png");
}

void homework(Lecturer& lecturer) {
    lecturer.click("Train page");
    lecturer.click("A language model");
    lecturer.click("Train");
    lecturer.type("Sweep", "seed=1,2,3");
    for (const char* model : {"Simple recurrent", "LSTM"}) {
        lecturer.choose("Model", model);
        lecturer.type("Tokens", "400000");
        lecturer.click("Train 3 runs");
    }
    lecturer.waitUntil([](const Session& session) {
        return session.queue().active.size() == 4 && session.queue().active[0].run.summary.fraction > 0.3;
    });
    lecturer.look("queue", {"4 runs in the queue"});
    lecturer.press("ctrl+q");
    lecturer.look("closing");
    lecturer.click("Stop at a snapshot");
    lecturer.waitForTheWindowToClose();
    lecturer.openWindow();
    lecturer.look("reopened", {"runs paused"});
    lecturer.click("Resume the queue");
    lecturer.waitForTheQueue();
    lecturer.clickRow("Runs", "lstm seed=3");
    lecturer.click("Compare the sweep");
    for (const char* run : {"rnn seed=1", "rnn seed=2", "rnn seed=3", "ngram"})
        lecturer.type("Search the runs", QString(run) + '\n');
    lecturer.choose("First of the pair", "rnn");
    lecturer.look("compared", {"band: the range over seeds"});
    lecturer.exportFigure("Validation perplexity", "homework.png");
    lecturer.click("Home page");
    lecturer.click("Make a bundle…");
    lecturer.click("All runs");
    lecturer.type("Written answers", "The LSTM beats the RNN with every seed.");
    lecturer.type("Author", "A student");
    lecturer.look("bundle", {"7 runs and written answers"});
    lecturer.click("Save…");
    lecturer.answerFileDialog(lecturer.folder() / "homework.lexiscope");
    lecturer.look("handed-in", {"Saved 7 runs and written answers"});
}

void twoSpaces(Lecturer& lecturer, const std::array<Path, 2>& folders) {
    for (const Path& folder : folders) {
        lecturer.click("Data page");
        lecturer.choose("Add text…", "A folder…");
        lecturer.answerFileDialog(folder);
        lecturer.look("corpus");
        lecturer.click("Train on this");
        lecturer.type("Name", qString(folder.filename().string()));
        lecturer.click("Train");
        lecturer.waitForTheQueue();
    }
    lecturer.click("Open");
    lecturer.type("Search the runs", qString(folders[0].filename().string()) + '\n');
    lecturer.click("Differences");
    lecturer.click("Train a second seed");
    lecturer.waitForTheQueue();
    lecturer.look("ranking", {"between seeds"});
    lecturer.type("Word to compare", "play");
    lecturer.look("one-word", {"Near “play”"});
    lecturer.exportFigure("Change against frequency", "change.png");
}

/// Times a bigram on pasted text while the largest lesson prepares, and then checks the queue's estimates.
void busyQueue(Lecturer& lecturer) {
    lecturer.click("Lessons page");
    lecturer.clickRow("Lessons", "11");
    lecturer.click("Prepare");
    const Stopwatch sincePrepare;
    lecturer.waitUntil([](const Session& session) { return session.queue().active.size() > 31; });
    lecturer.click("Data page");
    lecturer.paste("I am Sam\nSam I am\nI am Sam\nI do not like green eggs and Sam");
    lecturer.click("Train on this");
    const Stopwatch sinceTrain;
    lecturer.click("Train");
    lecturer.waitUntil([](const Session& session) {
        return std::ranges::any_of(session.runs(),
                                   [](const Run& run) { return run.name == "ngram" && !run.isActive(); });
    });
    lecturer.click("Open");
    fmt::print("From Train to the bigram's predictions: {:.1f} s\n", sinceTrain.seconds());
    lecturer.look("bigram", {"Next token", "in the queue"});

    std::map<double, double> promisedEnds;
    lecturer.waitUntil([&](const Session& session) {
        promisedEnds[sincePrepare.seconds()] = sincePrepare.seconds() + session.queue().secondsLeft();
        return session.queue().active.empty();
    });
    const double end = promisedEnds.rbegin()->first;
    for (int tenth = 1; tenth < 10; ++tenth) {
        const auto [now, promised] = *promisedEnds.lower_bound(end * tenth / 10);
        fmt::print("After {}0%, {:.0f} s were left, and the estimate was {:.0f} s\n", tenth, end - now, promised - now);
    }
}

int demonstrate(const QStringList& arguments) try {
    const std::map<QChar, std::function<void(Lecturer&)>> all{
        {u'A', embeddings},
        {u'B', smoothing},
        {u'C', context},
        {u'D', homework},
        {u'Q', busyQueue},
        {u'E', [&](Lecturer& lecturer) {
             twoSpaces(lecturer, {arguments.value(3).toStdString(), arguments.value(4).toStdString()});
         }}};
    const QString letters = arguments.value(2);
    if (letters.isEmpty() || !std::ranges::all_of(letters, [&](QChar letter) { return all.contains(letter); }) ||
        (letters.contains('E') && arguments.size() < 5))
        throw UsageError("Usage: lexiscope-demonstrations OUT ABCDEQ [TEXT_FOLDER OTHER_TEXT_FOLDER]");
    for (const QChar letter : letters) {
        Lecturer lecturer(std::filesystem::absolute(arguments[1].toStdString()) / QString(letter).toStdString());
        try {
            all.at(letter)(lecturer);
        } catch (const Error&) {
            lecturer.look("failure");
            throw;
        }
        fmt::print("{}: the longest stall is {:.0f} ms, at {}\n", letter.toLatin1(),
                   1000 * lecturer.longestStall().first, lecturer.longestStall().second);
    }
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}

}  // namespace

}  // namespace lexiscope::test

int main(int argc, char** argv) {
    const QApplication application(argc, argv);
    QApplication::setQuitOnLastWindowClosed(false);
    lexiscope::applyTheme(false);
    const std::jthread script([] {
        const int status = lexiscope::test::demonstrate(QApplication::arguments());
        QMetaObject::invokeMethod(qApp, [status] { QApplication::exit(status); });
    });
    const int status = QApplication::exec();
    lexiscope::Task::waitForThreads();
    return status;
}
