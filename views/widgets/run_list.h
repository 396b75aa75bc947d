#pragma once

#include <QListWidget>

#include "core/store/runs.h"

namespace lexiscope {

/// Runs with their colours and progress. The page's chosen ones are highlighted.
class RunList : public QListWidget {
    Q_OBJECT

public:
    RunList();
    void setRuns(const std::vector<Run>& runs, const std::vector<std::string>& chosen);

Q_SIGNALS:
    /// Emitted on a click, Space or Enter.
    void picked(const std::string& id);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    class Delegate;
    std::vector<Run> runs_;
    std::vector<std::string> chosen_;
};

}  // namespace lexiscope
