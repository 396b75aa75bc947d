// Times what a user waits for, most of it in the real window. docs/benchmarks.md describes each job.

#include <QApplication>
#include <QTemporaryDir>
#include <QTest>

#include <sys/resource.h>

#include <fstream>
#include <iostream>

#include "core/api/causal_lm.h"
#include "core/base/random.h"
#include "core/base/stopwatch.h"
#include "core/base/threads.h"
#include "core/eval/neighbours.h"
#include "core/formats/hdf5_file.h"
#include "core/formats/vector_file.h"
#include "core/kernels/dispatch.h"
#include "core/models/recurrent/elmo/elmo_model.h"
#include "core/runs/exchange.h"
#include "core/runs/train.h"
#include "core/store/metrics.h"
#include "tests/bench/stall_meter.h"
#include "tests/support/driver.h"
#include "views/pages/offers.h"
#include "views/plots/bar_columns.h"
#include "views/plots/curve_panels.h"
#include "views/plots/heat_map.h"
#include "views/plots/scatter_plot.h"
#include "views/plots/share_bars.h"
#include "views/theme/theme.h"

namespace lexiscope::test {
namespace {

void printTimes(const char* what, int repeats, const std::function<void()>& work) {
    std::vector<double> times;
    for (int i = 0; i < repeats; ++i) {
        const Stopwatch watch;
        work();
        times.push_back(1000 * watch.seconds());
    }
    std::ranges::sort(times);
    fmt::print("{}: median {:.1f} ms, slowest {:.1f} ms\n", what, times[times.size() / 2], times.back());
}

void firstLayers(const Path& folder) {
    Driver user(folder);
    user.click("Layers page");
    const Stopwatch watch;
    user.click("Train ELMo and three tasks");

    for (size_t told = 0; told == 0 || told < user.session.runs().size();) {
        QTest::qWait(250);

        const std::vector<Run> runs = user.session.runs();
        for (; told < runs.size() && !runs[runs.size() - 1 - told].isActive(); ++told)
            fmt::print("{:.0f} s: {} {}\n", watch.seconds(), runs[runs.size() - 1 - told].name,
                       statusName(runs[runs.size() - 1 - told].status));
    }
    user.settle();
    rusage trainers{};
    getrusage(RUSAGE_CHILDREN, &trainers);
    fmt::print("button to last result: {:.0f} s, trainers at most {}\n{}\n", watch.seconds(),
               formatBytes(1024 * trainers.ru_maxrss), user.find<ShareBars>().accessibleDescription().toStdString());
}

/// Compares the top layer with the original program's, which carries its states through each list of sentences.
void elmoReference(const Path& folder, const std::string& reference) {
    Workspace workspace(folder);
    const Run run = importRun(workspace, reference);
    const auto model = std::dynamic_pointer_cast<const neural::ElmoModel>(loadAs<Contextual>(workspace, run));
    float worst = 0;
    size_t compared = 0;
    for (size_t list = 0; const auto& sentences : Json::parse(std::ifstream(Path(reference) / "sentences.json"))) {
        const Tensors expected = readHdf5(Path(reference) / fmt::format("lm_embeddings_{}.hdf5", list++));
        nn::RecurrentState state;
        for (size_t i = 0; i < sentences.size(); ++i) {
            const Encoding encoding = model->read(sentences[i].get<std::string>(), {}, SIZE_MAX);
            const Matrix top = std::move(model->hiddenStatesFrom({&encoding, 1}, 1, &state).back());
            const Tensor& theirs = expected.at(std::to_string(i));
            const size_t half = top.columns() / 2;
            requireShape(theirs, "the reference", {2, top.rows(), half});
            for (size_t place = 0; const float value : theirs.values<float>()) {
                worst = std::max(
                    worst, std::abs(value - top.row(place / half %
                                                    top.rows())[place / half / top.rows() * half + place % half]));
                ++place;
                ++compared;
            }
        }
    }
    fmt::print("largest difference among {} values: {:.1e}\n", compared, worst);
}

void firstRun(const Path& folder) {
    {
        Driver user(folder);
        const StallMeter stalls;
        const Stopwatch watch;
        user.click("Train word vectors");
        Driver::waitFor([&] { return !user.session.runs().empty() && !user.session.runs()[0].isActive(); });
        user.settle();
        fmt::print("button to final answer: {:.1f} s, “{}” first\n", watch.seconds(),
                   user.find<BarColumns>().columns().at(0).bars.at(0).word);
        stalls.print();
    }
    Workspace workspace(folder);
    for (int seed = 1; seed <= 10; ++seed) {
        RunRequest request = vectorsOffer().request;
        request.settings["seed"] = seed;
        const Run run = trainPlannedRun(workspace, planRun(folder, request));
        const auto vectors = loadAs<WordVectors>(workspace, run);
        const auto expected =
            search(*vectors, parseWordQuery(*vectors, std::string(exampleAnalogy) + " = queen")).expected;
        fmt::print("seed {}: queen has rank {}\n", seed, expected ? expected->rank : 0);
        deleteRun(workspace, run.id);
    }
}

void queries(const Path& folder) {
    constexpr size_t words = 400000;
    constexpr size_t dimension = 300;
    Random random(1);
    WordList names;
    for (size_t i = 0; i < words; ++i) names.add(fmt::format("w{}", i));
    writeVectorFile(folder / "random.bin", "word2vec-binary", names, dimension, [&](WordId) {
        Vector row(dimension);
        for (float& value : row) value = random.uniform() + random.uniform() - 1;
        return row;
    });
    Workspace workspace(folder);
    const Run run = importRun(workspace, folder / "random.bin");
    const auto analogy = [&] {
        return fmt::format("w{} - w{} + w{}", random.below(words), random.below(words), random.below(words));
    };

    Driver user(folder);
    const StallMeter stalls;
    printTimes("opening the run", 1, [&] {
        user.window.open({"words", {run.id}, analogy(), {{"words", 50000}, {"projection", "pca"}}});
        user.settle();
    });
    for (int i = 0; i < 5; ++i) user.type("Query", qString(analogy()));
    stalls.print();

    auto& map = user.find<ScatterPlot>();
    int frame = 0;
    printTimes("panning a map of 50,000 points, a frame", 100, [&] {
        QTest::keyClick(&map, frame++ % 2 == 0 ? Qt::Key_Left : Qt::Key_Right);
        QApplication::processEvents();
        map.repaint();
    });
    const auto vectors = user.session.cache()->model<WordVectors>(run, run.weights);
    for (const Method method : {Method::CosAdd, Method::CosMul}) {
        for (const std::string expected : {"", " = w1"}) {
            printTimes(
                fmt::format("{}{}", methodName(method), expected.empty() ? "" : " with a random word's rank").c_str(),
                50, [&] {
                    search(*vectors, parseWordQuery(*vectors, analogy() + expected), {30, method});
                });
        }
    }
}

void crowdedWindow(const Path& folder) {
    Workspace workspace(folder);
    const Run first =
        trainPlannedRun(workspace, planRun(folder, {.model = "cbow", .sources = {{"train", "builtin:weather"}}}));
    std::vector<std::string> ids;
    const auto addRuns = [&](size_t total) {
        workspace.database().transaction([&] {
            for (Run run = first; ids.size() < total; ids.push_back(insertRun(workspace, run, "").id)) {
                run.id.clear();
                run.name = fmt::format("run {}", ids.size());
                run.settings["dim"] = 1 + ids.size();
            }
        });
    };
    for (const size_t runs : {100, 1000, 10000}) {
        addRuns(runs);
        printTimes(
            fmt::format("starting the program with {} runs, until Home is drawn and saved", runs).c_str(), 5, [&] {
                QProcess::execute(QApplication::applicationDirPath() + "/lexiscope",
                                  {"--workspace", folder.c_str(), "--screenshot", (folder / "home.png").c_str()});
            });
    }
    workspace.database().transaction([&] {
        for (const std::string& id : std::span(ids).subspan(20)) removeRunRows(workspace, id);
    });
    ids.resize(20);
    Random random(1);
    for (const uint64_t points : {10000, 100000}) {
        for (double level = 0; const std::string& id : ids) {
            Curves curves;
            level += 0.1;
            for (uint64_t step = 1; step <= points; ++step) {
                const double epoch = static_cast<double>(step) / 1000;
                curves["train/loss"].push_back(
                    {{step, epoch, epoch}, level + 5 / (1 + epoch) + 0.2 * random.uniform()});
            }
            appendMetrics(workspace, id, curves);
        }
        // The window opens on the clock, since it may go straight back to the curves.
        std::unique_ptr<Driver> opened;
        printTimes(fmt::format("opening the window on 20 curves of {} points", points).c_str(), 1, [&] {
            opened = std::make_unique<Driver>(folder);
            opened->window.open({"compare", ids, {}, {{"metric", "train/loss"}, {"against", "epochs"}}});
            opened->settle();
        });
        Driver& user = *opened;
        std::cout << "points in the figure: " << user.find<CurvePanels>().table().rows.size() << '\n';
        int frame = 0;
        printTimes("resizing the window, a frame", 50, [&] {
            user.window.resize(1400 + frame++, 900);
            QApplication::processEvents();
            user.window.repaint();
        });
    }
}

/// Prints the median milliseconds for a pass over 32 tokens that gives every logit.
void forward(const Path& folder, const std::string& source, const std::string& precision) {
    Workspace workspace(folder);
    const Run run = importRun(workspace, source);
    const auto model = requireCapability<CausalLm>(
        loadModel(workspace.file(weightsAt(workspace, run)), run, precision == "float32" ? "" : precision), run);
    Random random(1);
    LmText text;
    while (text.tokens.size() < 33) text.tokens.push_back(random.below(model->lexicon().size()));
    std::vector<double> times;
    while (times.size() < 25) {
        const Stopwatch watch;
        model->probabilities(text, {});
        times.push_back(1000 * watch.seconds());
    }
    std::ranges::sort(times);
    fmt::print("{}\n", times[times.size() / 2]);
}

/// From the last key to the page with all its answers painted.
void attention(const Path& folder, const std::string& source) {
    Workspace workspace(folder);
    const Run run = importRun(workspace, source);
    Driver user(workspace.folder());
    user.window.resize(1440, 900);
    const std::string start =
        "The old dog left the busy park before noon because it was tired, and the children who had played with it all "
        "morning went home to";
    user.window.open({"attention", {run.id}, start});
    user.settle();
    const StallMeter stalls;
    auto& field = user.find<QLineEdit>("Text");
    int presses = 0;
    const auto press = [&] {
        field.setText(field.text().section(' ', 0, -2) + ' ' + QString::number(10 + presses++));
        QTest::keyClick(&field, '.');
        const std::string typed = field.text().toStdString();
        while (user.window.page("attention").state().text != typed || !user.window.isSettled()) QTest::qWait(1);
        QApplication::processEvents();
    };
    const auto report = [&](int repeats) {
        const size_t tokens = user.find<HeatMap>("Heat map").data().rows.size();
        printTimes(fmt::format("{} tokens", tokens).c_str(), repeats, press);
        rusage usage{};
        getrusage(RUSAGE_SELF, &usage);
        fmt::print("peak memory: {:.0f} MB\n", static_cast<double>(usage.ru_maxrss) * 1024 / 1e6);
        stalls.print();
    };
    press();
    report(30);
    field.setText(qString(start + ' ').repeated(20));
    press();
    report(3);
}

}  // namespace
}  // namespace lexiscope::test

int main(int argc, char** argv) try {
    using namespace lexiscope;
    qputenv("QT_QPA_PLATFORM", "offscreen");
    // These benchmarks time the user's own runs, so the starter models are left out.
    qputenv("LEXISCOPE_STARTERS", "/nonexistent");
    const QApplication application(argc, argv);
    const std::string which = argc > 1 ? argv[1] : "";
    applyTheme(false);
    fmt::print(stderr, "kernels: {}\n", kernels::instructionSet());
    const QTemporaryDir folder;
    if ((argc == 3 || argc == 4) && which == "forward") {
        test::forward(folder.path().toStdString(), argv[2], precisionOption().parse(argc == 4 ? argv[3] : "float32"));
    } else if (argc == 3 && which == "attention") {
        test::attention(folder.path().toStdString(), argv[2]);
    } else if (argc == 3 && which == "elmo-reference") {
        test::elmoReference(folder.path().toStdString(), argv[2]);
    } else if (argc <= 3 && which == "layers") {
        test::firstLayers(argc == 3 ? argv[2] : folder.path().toStdString());
    } else if (argc == 2 && (which == "first-run" || which == "queries")) {
        (which == "queries" ? test::queries : test::firstRun)(folder.path().toStdString());
    } else if (argc == 2 && which == "crowd") {
        test::crowdedWindow(folder.path().toStdString());
    } else {
        throw UsageError(
            "Usage: lexiscope-bench first-run | queries | crowd | forward MODEL [PRECISION] | attention MODEL | "
            "layers [WORKSPACE] | elmo-reference FOLDER");
    }
    Task::waitForThreads();
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
