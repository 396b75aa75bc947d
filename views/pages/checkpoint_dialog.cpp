#include "views/pages/checkpoint_dialog.h"

#include <QFileDialog>

#include "core/base/strings.h"
#include "core/download/hub.h"
#include "core/runs/footprints.h"
#include "views/widgets/table_figure.h"

namespace lexiscope {

CheckpointDialog::CheckpointDialog(QWidget* parent, Path workspace, const QString& initial)
    : QDialog(parent), workspace_(std::move(workspace)) {
    setWindowTitle("Published models");
    resize(1100, 660);
    const Table known = knownCheckpoints();
    auto* table = new TableFigure(-1);
    table->setAccessibleName("Known models");
    table->setTable(known);
    if (initial.isEmpty()) table->setCurrentRow(0);
    const auto take = [this, known](int row) { source_->setText(qString(known.rows.at(row).front().text)); };
    connect(table, &TableFigure::picked, this, take);
    QPushButton* browse = makeButton("Choose a folder…", "link", [this] {
        const QString folder = QFileDialog::getExistingDirectory(this, "A folder with config.json and safetensors");
        if (!folder.isEmpty()) source_->setText(folder);
    });
    QLabel* explanation = makeLabel(
        "Models come from huggingface.co into the cache that its own tools use, and are fetched only once. "
        "Any other GPT-2, GPT-NeoX, Llama, Qwen, Mistral or model of the BERT family can be named below.",
        "caption", Wrap::Yes);
    needs_->setAccessibleName("What the model needs");
    import_ = layOutDialog(*this, {explanation, {table, 1}, needs_}, "Import", {source_, browse});
    connect(source_, &QLineEdit::textChanged, this, &CheckpointDialog::sourceChanged);
    connect(&task_, &Task::failed, this, [this](const QString& message) { showText(needs_, message, "error"); });
    initial.isEmpty() ? take(0) : source_->setText(initial);
}

void CheckpointDialog::sourceChanged() {
    task_.cancel();
    const std::optional<Footprint> known = knownFootprint(source());
    mustAskHub_ = !known && source().starts_with(hubPrefix);
    import_->setText(mustAskHub_ ? "Check its size" : "Import");
    import_->setEnabled(!source_->text().trimmed().isEmpty());
    if (known) return showFootprint(*known);
    if (!mustAskHub_) return measure();
    showText(needs_, "The Hub says how large a model is before any of its weights are downloaded.", "caption");
}

void CheckpointDialog::measure() {
    showText(needs_, "Measuring the model…", "caption");
    task_.start([workspace = workspace_,
                 wanted = source()](const Progress& progress) { return importFootprint(workspace, wanted, progress); },
                [this](const std::optional<Footprint>& footprint) {
                    footprint ? showFootprint(*footprint)
                              : showText(needs_, "There is no config.json with safetensors at this path.", "caption");
                });
}

void CheckpointDialog::showFootprint(const Footprint& footprint) {
    mustAskHub_ = false;
    import_->setText("Import");
    const std::optional<std::string> failure = failureOf([&] {
        const Capacity available = footprint.capacity();
        footprint.require(available);
        showText(needs_, qString(footprint.describe(available)), "");
    });
    if (failure) showText(needs_, qString(*failure), "error");
    import_->setEnabled(!failure);
}

void CheckpointDialog::accept() {
    mustAskHub_ ? measure() : QDialog::accept();
}

std::string CheckpointDialog::source() const {
    const QString typed = source_->text().trimmed();
    if (typed.startsWith(qString(hubPrefix)) || QDir::isAbsolutePath(typed)) return typed.toStdString();
    return std::string(hubPrefix) + QString(typed).remove("https://huggingface.co/").toStdString();
}

}  // namespace lexiscope
